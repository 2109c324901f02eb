import { effect } from "@preact/signals";
import { send } from "../api/view";
import { isPlaying } from "../state/play";
import { isLooking } from "../state/viewport";

/** For right, up and forward: the key that goes that way, and the one that goes back. */
const THRUSTS = [
  ["KeyD", "KeyA"],
  ["KeyE", "KeyQ"],
  ["KeyW", "KeyS"],
] as const;
const STEP_PIXELS = 44;
const TURNS: Record<string, [number, number]> = {
  ArrowLeft: [STEP_PIXELS, 0],
  ArrowRight: [-STEP_PIXELS, 0],
  ArrowUp: [0, STEP_PIXELS],
  ArrowDown: [0, -STEP_PIXELS],
};
const ZOOMS: Record<string, number> = { "+": -150, "=": -150, "-": 150 };

/** Takes every key from the shortcuts and the game, until the returned function is called. */
function fly(): () => void {
  const listening = new AbortController();
  const held = new Set<string>();

  function report(fast: boolean) {
    const thrust = THRUSTS.map(([on, back]) => Number(held.has(on)) - Number(held.has(back)));
    send({ type: "navigate", to: { kind: "fly", thrust: thrust as [number, number, number], fast } });
  }

  function press(event: KeyboardEvent) {
    event.preventDefault();
    event.stopPropagation();
    held.add(event.code);
    if (!event.repeat) report(event.shiftKey);
  }

  function release(event: KeyboardEvent) {
    held.delete(event.code);
    report(event.shiftKey);
  }

  window.addEventListener("keydown", press, { signal: listening.signal, capture: true });
  window.addEventListener("keyup", release, { signal: listening.signal, capture: true });
  return () => {
    listening.abort();
    held.clear();
    report(false);
  };
}

function step(event: KeyboardEvent) {
  const [by, delta] = [TURNS[event.key], ZOOMS[event.key]];
  if (isPlaying.value || event.ctrlKey || event.metaKey || event.altKey) return;
  if (by) send({ type: "navigate", to: { kind: "orbit", by } });
  else if (delta) send({ type: "wheel", delta });
  else return;
  event.preventDefault();
}

/** Letters fly while the right button is held. Otherwise the arrows orbit, and plus and minus zoom. */
export function reportCameraKeys(canvas: HTMLCanvasElement, signal: AbortSignal) {
  canvas.addEventListener("keydown", step, { signal });
  signal.addEventListener(
    "abort",
    effect(() => (isLooking.value ? fly() : undefined)),
  );
}
