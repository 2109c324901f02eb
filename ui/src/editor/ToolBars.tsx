import { ChevronDown, MessageCirclePlus, Minimize, Redo2, Undo2 } from "lucide-preact";
import { perform } from "../actions/action";
import * as comment from "../actions/comment";
import { redo, undo } from "../actions/edit";
import { shortcutOf } from "../actions/keymap";
import { pivots, snaps, space, tools } from "../actions/tool";
import { fullScreen } from "../actions/view";
import { formatNumber } from "../lib/numbers";
import { commenting } from "../state/comments";
import { isFullScreen } from "../state/fullScreen";
import { canEdit } from "../state/project";
import { setSnapping, toolbox } from "../state/tools";
import { ActionButton, IconButton, performing } from "../widgets/Button";
import { Menu } from "../widgets/Menu";
import { NumberField, settingOf } from "../widgets/NumberField";
import { Popover } from "../widgets/Popover";
import { useOpener } from "../widgets/useOpener";

const STEPS = [
  { step: "distance", label: "Move by", range: { min: 0.001, max: 1000, unit: "m" } },
  { step: "angle", label: "Rotate by", range: { min: 0.1, max: 180, unit: "°" } },
  { step: "scale", label: "Scale by", range: { min: 0.001, max: 10, unit: "×" } },
] as const;

export function Tools() {
  return (
    <div class="tools" role="group" aria-label="Tools">
      {canEdit.value && (
        <>
          {Object.values(tools).map((action) => (
            <ActionButton key={action.label} action={action} />
          ))}
          <hr />
        </>
      )}
      <IconButton
        icon={MessageCirclePlus}
        label={comment.tool.label}
        aria-pressed={commenting.value !== null}
        {...performing(comment.tool)}
      />
      <hr />
      <IconButton icon={Undo2} label={undo.label} {...performing(undo)} />
      <IconButton icon={Redo2} label={redo.label} {...performing(redo)} />
      {isFullScreen.value && <IconButton icon={Minimize} label="Leave the full screen" {...performing(fullScreen)} />}
    </div>
  );
}

function PivotPicker() {
  const { anchor, close, button } = useOpener("menu");
  const { icon, longLabel } = pivots[toolbox.value.pivot];
  return (
    <>
      <IconButton icon={icon} label={longLabel} {...button} />
      {anchor && <Menu label="Pivot" anchor={anchor} groups={[Object.values(pivots)]} onClose={close} />}
    </>
  );
}

function SnappingSettings() {
  const { anchor, close, button } = useOpener("dialog");
  const { snapping } = toolbox.value;
  const also = (["surface", "normal", "vertex"] as const).filter((kind) => snapping[kind]);
  const summary = [`${formatNumber(snapping.distance)} m`, ...also].join(" · ");
  return (
    <>
      <button
        type="button"
        class="ghost"
        aria-label={`Snapping: ${summary}`}
        data-tip="Snapping"
        data-on={also.length > 0}
        {...button}
      >
        <span class="wide">{summary}</span>
        <ChevronDown />
      </button>
      {anchor && (
        <Popover role="dialog" label="Snapping" anchor={anchor} onClose={close}>
          <div class="snapping">
            {Object.values(snaps).map((action) => (
              <label key={action.label} class="line">
                <input type="checkbox" checked={action.checked()} onChange={() => perform(action)} />
                {action.label}
                <kbd aria-hidden>{shortcutOf(action)}</kbd>
              </label>
            ))}
            <hr />
            {STEPS.map(({ step, label, range }) => (
              <div key={step} class="line">
                {label}
                <NumberField
                  range={range}
                  {...settingOf(label, snapping[step], (value) => setSnapping({ [step]: value }))}
                />
              </div>
            ))}
            <p class="hint">Hold Ctrl to turn the grid the other way.</p>
          </div>
        </Popover>
      )}
    </>
  );
}

export function ToolOptions() {
  if (!canEdit.value) return null;
  const axes = space.checked() ? "Local" : "World";
  return (
    <div class="display-bar" role="group" aria-label="Tool options">
      <button
        type="button"
        class="ghost"
        aria-label={`Axes: ${axes}`}
        data-tip={space.longLabel}
        {...performing(space)}
      >
        <space.icon />
        <span class="wide">{axes}</span>
      </button>
      <PivotPicker />
      <hr />
      <ActionButton action={snaps.grid} />
      <SnappingSettings />
    </div>
  );
}
