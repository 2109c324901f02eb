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

/** Reports each control as it changes. Once the returned function is called, those that are held are reported again. */
export function followGamepads(
  control: (name: string, amount: number) => void,
  signal: AbortSignal,
  when = () => true,
): () => void {
  let sent = new Map<string, number>();
  pollGamepads((held) => {
    if (!when()) held.clear();
    for (const name of sent.keys()) if (!held.has(name)) control(name, 0);
    for (const [name, amount] of held) if (sent.get(name) !== amount) control(name, amount);
    sent = held;
  }, signal);
  return () => (sent = new Map());
}
