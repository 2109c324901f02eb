import { humanize } from "./words";

/** By `MouseEvent.button`. */
export const MOUSE_BUTTONS = ["mouse_left", "mouse_middle", "mouse_right"];

/** In the order of a browser's standard gamepad. */
const PAD_BUTTONS = [
  ...["south", "east", "west", "north", "left_bumper", "right_bumper", "left_trigger", "right_trigger"],
  ...["select", "start", "left_stick", "right_stick", "up", "down", "left", "right"],
].map((name) => `pad_${name}`);

/** The negative and the positive direction of each axis. */
const PAD_AXES = ["left", "right"].flatMap((stick) => [
  [`pad_${stick}_stick_left`, `pad_${stick}_stick_right`],
  [`pad_${stick}_stick_up`, `pad_${stick}_stick_down`],
]);

const NAMED_KEYS = [
  ...["space", "enter", "escape", "tab", "backspace", "delete", "insert", "home", "end", "page_up", "page_down"],
  ...["up", "down", "left", "right", "shift", "control", "alt"],
];
const SIGNS: Record<string, string> = {
  ...{ minus: "-", equal: "=", comma: ",", period: ".", slash: "/", backslash: "\\", semicolon: ";", quote: "'" },
  ...{ backquote: "`", bracket_left: "[", bracket_right: "]" },
};

export const POINTER_AND_PAD = [...MOUSE_BUTTONS, ...PAD_BUTTONS, ...PAD_AXES.flat()];

/** The control for a `KeyboardEvent.code`, if games know that key. */
export function keyControl(code: string): string | undefined {
  const name = code
    .replace(/^(Key|Digit|Arrow)/, "")
    .replace(/^(Shift|Control|Alt)(Left|Right)$/, "$1")
    .replace(/([a-z])([A-Z])/, "$1_$2")
    .toLowerCase();
  return /^([a-z0-9]|f[1-9]|f1[0-2])$/.test(name) || NAMED_KEYS.includes(name) || name in SIGNS ? name : undefined;
}

export function deviceOf(control: string): "keyboard" | "mouse" | "gamepad" {
  return control.startsWith("pad_") ? "gamepad" : control.startsWith("mouse_") ? "mouse" : "keyboard";
}

/** Without its device: "pad_left_bumper" becomes "Left bumper". */
export function controlLabel(control: string): string {
  if (/^pad_(up|down|left|right)$/.test(control)) return control.replace("pad_", "D-pad ");
  if (deviceOf(control) === "mouse") return `${humanize(control.slice("mouse_".length))} button`;
  if (/^(up|down|left|right)$/.test(control)) return `${humanize(control)} arrow`;
  return SIGNS[control] ?? humanize(control.replace(/^pad_/, ""));
}

interface Pad {
  buttons: readonly { value: number }[];
  axes: readonly number[];
}

/** How far each control is held on any of the gamepads. Those at rest are left out. */
export function padControls(pads: (Pad | null)[]): Map<string, number> {
  const held = new Map<string, number>();
  function hold(name: string | undefined, amount: number) {
    if (name && amount > (held.get(name) ?? 0)) held.set(name, Math.min(amount, 1));
  }
  for (const pad of pads) {
    pad?.buttons.forEach(({ value }, index) => hold(PAD_BUTTONS[index], value));
    pad?.axes.forEach((value, index) => hold(PAD_AXES[index]?.[value < 0 ? 0 : 1], Math.abs(value)));
  }
  return held;
}

const PIXELS_PER_NOTCH = 100;

export const notchesOf = ({ deltaY, deltaMode }: WheelEvent): number =>
  deltaMode === WheelEvent.DOM_DELTA_PIXEL ? deltaY / PIXELS_PER_NOTCH : Math.sign(deltaY);

/** What a key types, if anything. */
export const textOf = (event: KeyboardEvent): string | undefined =>
  [...event.key].length === 1 && (!event.ctrlKey || event.getModifierState("AltGraph")) ? event.key : undefined;

export function onTouches(
  canvas: HTMLCanvasElement,
  report: (finger: number, isDown: boolean, touch: Touch) => void,
  { signal, when = () => true }: { signal?: AbortSignal; when?: () => boolean } = {},
) {
  function take(event: TouchEvent) {
    if (!when()) return;
    // Else the browser follows a tap with a click of the mouse.
    event.preventDefault();
    const isDown = event.type === "touchstart" || event.type === "touchmove";
    for (const touch of event.changedTouches) report(touch.identifier >>> 0, isDown, touch);
  }
  for (const type of ["touchstart", "touchmove", "touchend", "touchcancel"] as const)
    canvas.addEventListener(type, take, { ...(signal && { signal }), passive: false });
}
