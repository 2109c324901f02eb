import { ChevronDown, Gauge } from "lucide-preact";
import { isEnabled } from "../actions/action";
import { modes, overlays, qualities } from "../actions/display";
import { quality, tracing } from "../state/display";
import { IconButton, performing } from "../widgets/Button";
import { Menu } from "../widgets/Menu";
import { useOpener } from "../widgets/useOpener";

function Samples() {
  if (!tracing.value) return null;
  const { samples, of } = tracing.value;
  return (
    <span class="samples" data-testid="samples" data-tip="Samples for each pixel">
      {samples} / {of}
    </span>
  );
}

function ShadingPicker() {
  const { anchor, close, button } = useOpener("menu");
  const current = modes.find((mode) => mode.checked());
  return (
    <>
      <button type="button" class="ghost" aria-label={`Shading: ${current?.label}`} {...button}>
        {current && <current.icon />}
        {current?.label}
        <Samples />
        <ChevronDown />
      </button>
      {anchor && <Menu label="Shading" anchor={anchor} groups={[modes]} onClose={close} />}
    </>
  );
}

function QualityPicker() {
  const { anchor, close, button } = useOpener("menu");
  return (
    <>
      <IconButton icon={Gauge} label="Quality" data-on={quality.value !== "scene"} {...button} />
      {anchor && <Menu label="Quality" anchor={anchor} groups={[qualities]} onClose={close} />}
    </>
  );
}

export function DisplayBar() {
  if (!modes.some(isEnabled)) return null;
  return (
    <div class="display-bar" role="group" aria-label="Display">
      <ShadingPicker />
      <hr />
      {overlays.map((action) => (
        <IconButton
          key={action.label}
          icon={action.icon}
          label={action.label}
          aria-pressed={action.checked()}
          {...performing(action)}
        />
      ))}
      <QualityPicker />
    </div>
  );
}
