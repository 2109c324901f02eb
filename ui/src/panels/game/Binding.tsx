import { Gamepad2, Keyboard, Mouse, Plus, RotateCcw, Trash2, X } from "lucide-preact";
import { useEffect } from "preact/hooks";
import type { BindingReport } from "../../api/generated";
import { controlLabel, deviceOf, keyControl, POINTER_AND_PAD } from "../../lib/controls";
import { pollGamepads } from "../../lib/gamepads";
import { apply } from "../../state/edits";
import { bind } from "../../state/gameSettings";
import { canEdit } from "../../state/project";
import { IconButton } from "../../widgets/Button";
import { Popover } from "../../widgets/Popover";
import { useOpener } from "../../widgets/useOpener";

const ICONS = { keyboard: Keyboard, mouse: Mouse, gamepad: Gamepad2 };
/** Escape and Tab work the popover, so they are listed and not pressed. */
const LISTED = ["escape", "tab", ...POINTER_AND_PAD];
/** A stick at rest drifts. */
const FIRM_PRESS = 0.6;

const describe = (control: string) => `${controlLabel(control)} (${deviceOf(control)})`;

function Face({ control }: { control: string }) {
  const Icon = ICONS[deviceOf(control)];
  return (
    <>
      {deviceOf(control) !== "keyboard" && <Icon />}
      {controlLabel(control)}
    </>
  );
}

interface CaptureProps {
  action: string;
  anchor: HTMLElement;
  onPick: (control: string) => void;
  onClose: () => void;
}

function Capture({ action, anchor, onPick, onClose }: CaptureProps) {
  useEffect(() => {
    const listening = new AbortController();
    let heldAtFirst: Set<string> | undefined;
    pollGamepads((held) => {
      const firm = [...held].filter(([, amount]) => amount > FIRM_PRESS).map(([name]) => name);
      heldAtFirst ??= new Set(firm);
      const pressed = firm.find((name) => !heldAtFirst?.has(name));
      if (pressed) onPick(pressed);
    }, listening.signal);
    return () => listening.abort();
  }, []);

  function press(event: KeyboardEvent) {
    const control = keyControl(event.code);
    if (event.target !== event.currentTarget || !control || control === "tab" || event.repeat) return;
    event.preventDefault();
    onPick(control);
  }

  return (
    <Popover role="dialog" label={`Bind ${action}`} anchor={anchor} onClose={onClose} onKeyDown={press}>
      <div class="capture">
        <p class="line">
          <Keyboard />
          <strong>Press a key or a gamepad's button</strong>
        </p>
        <p class="hint">Or choose one of these.</p>
        <div class="keys">
          {LISTED.map((control) => (
            <button
              key={control}
              type="button"
              class="key"
              aria-label={describe(control)}
              onClick={() => onPick(control)}
            >
              <Face control={control} />
            </button>
          ))}
        </div>
      </div>
    </Popover>
  );
}

export function Binding({ binding: { action, controls, builtIn, changed } }: { binding: BindingReport }) {
  const { anchor, close, button } = useOpener("dialog");
  const forgetting = `${builtIn ? "Reset" : "Delete"} ${action}`;
  const forget = () => apply(forgetting, { op: "binding", action, controls: null });
  const without = (control: string) => controls.filter((other) => other !== control);

  function add(control: string) {
    close();
    if (!controls.includes(control)) bind(action, [...controls, control]);
  }

  return (
    <div class="binding" role="group" aria-label={action}>
      <span class="property-name clip" data-tip={`world:action("${action}")`}>
        {action}
      </span>
      <div class="keys">
        {controls.map((control) => (
          <button
            key={control}
            type="button"
            class="key"
            aria-label={`Unbind ${describe(control)}`}
            data-tip="Click to unbind"
            disabled={!canEdit.value}
            onClick={() => bind(action, without(control))}
          >
            <Face control={control} />
            <X class="unbind" />
          </button>
        ))}
        {canEdit.value && <IconButton icon={Plus} label={`Bind ${action}`} {...button} />}
      </div>
      {canEdit.value && (changed || !builtIn) && (
        <IconButton icon={builtIn ? RotateCcw : Trash2} label={forgetting} onClick={forget} />
      )}
      {anchor && <Capture action={action} anchor={anchor} onPick={add} onClose={close} />}
    </div>
  );
}
