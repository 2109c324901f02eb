import { ChevronDown, Ellipsis, Gauge } from "lucide-preact";
import { isEnabled } from "../actions/action";
import { modes, mute, overlays, previews, qualities } from "../actions/display";
import { quality, tracing } from "../state/display";
import { ActionButton, IconButton } from "../widgets/Button";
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
  const current = Object.values(modes).find((mode) => mode.checked());
  return (
    <>
      <button type="button" class="ghost" aria-label={`Shading: ${current?.label}`} {...button}>
        {current && <current.icon />}
        <span class="wide">{current?.label}</span>
        <Samples />
        <ChevronDown />
      </button>
      {anchor && <Menu label="Shading" anchor={anchor} groups={[Object.values(modes)]} onClose={close} />}
    </>
  );
}

function QualityPicker() {
  const { anchor, close, button } = useOpener("menu");
  return (
    <>
      <IconButton icon={Gauge} label="Quality" data-on={quality.value !== "scene"} {...button} />
      {anchor && <Menu label="Quality" anchor={anchor} groups={[Object.values(qualities)]} onClose={close} />}
    </>
  );
}

function PreviewPicker() {
  const { anchor, close, button } = useOpener("menu");
  return (
    <>
      <IconButton icon={Ellipsis} label="Previews" {...button} />
      {anchor && <Menu label="Previews" anchor={anchor} groups={[Object.values(previews), [mute]]} onClose={close} />}
    </>
  );
}

export function DisplayBar() {
  if (!isEnabled(modes.lit)) return null;
  return (
    <div class="display-bar" role="group" aria-label="Display">
      <ShadingPicker />
      <hr />
      {Object.values(overlays).map((action) => (
        <ActionButton key={action.label} action={action} />
      ))}
      <QualityPicker />
      <PreviewPicker />
    </div>
  );
}
