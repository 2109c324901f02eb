import { padControls } from "./controls";

/** Browsers have no events for a gamepad's buttons, so this reads them each frame until `signal` aborts. */
export function pollGamepads(take: (held: Map<string, number>) => void, signal: AbortSignal) {
  function poll() {
    if (signal.aborted) return;
    take(padControls(navigator.getGamepads?.() ?? []));
    requestAnimationFrame(poll);
  }
  poll();
}
