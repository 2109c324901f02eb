import { hexToLinear, linearToHex } from "../lib/color";
import type { Triple } from "../lib/numbers";
import { ColorPicker } from "./ColorPicker";
import { DraftInput } from "./DraftInput";
import { MIXED, type Editing } from "./NumberField";
import { Popover } from "./Popover";
import { useOpener } from "./useOpener";

export function ColorField(props: Editing<Triple>) {
  const { anchor, close, button } = useOpener("dialog");
  const hex = linearToHex(props.value);

  function commitText(text: string): boolean {
    const color = hexToLinear(text);
    if (color) props.onCommit(color);
    return color !== null;
  }

  return (
    <div class="field color">
      <button
        type="button"
        class="swatch"
        aria-label={`Pick ${props.label}`}
        style={{ backgroundColor: hex }}
        {...button}
      />
      {anchor && (
        <Popover role="dialog" label={props.label} anchor={anchor} onClose={close}>
          <ColorPicker {...props} />
        </Popover>
      )}
      <DraftInput
        aria-label={props.label}
        value={props.mixed ? "" : hex.toUpperCase()}
        placeholder={props.mixed ? MIXED : undefined}
        onCommit={commitText}
      />
    </div>
  );
}
