export interface Drag {
  cursor: string;
  /** Pixels that the pointer must travel before a press is a drag. */
  threshold?: number;
  move: (event: PointerEvent) => void;
  drop?: (event: PointerEvent) => void;
  /** Called only if `move` was. */
  cancel?: () => void;
  /** The press ended without becoming a drag. */
  click?: () => void;
  key?: (event: KeyboardEvent) => void;
}

/**
 * Follows a press until it is released, or Escape cancels it. This stands in for HTML drag and drop too, whose events
 * the desktop window keeps for itself.
 */
export function followDrag(press: PointerEvent, drag: Drag) {
  const listening = new AbortController();
  const options = { signal: listening.signal, capture: true };
  const root = document.documentElement;
  let moved = false;

  function finish() {
    listening.abort();
    root.classList.remove("dragging");
  }

  function move(event: PointerEvent) {
    const distance = Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY);
    if (!moved && distance < (drag.threshold ?? 4)) return;
    moved = true;
    root.style.setProperty("--drag-cursor", drag.cursor);
    root.classList.add("dragging");
    drag.move(event);
  }

  function release(event: PointerEvent) {
    finish();
    if (moved) drag.drop?.(event);
    else drag.click?.();
  }

  function cancel() {
    finish();
    if (moved) drag.cancel?.();
  }

  function key(event: KeyboardEvent) {
    // No shortcut may change the scene under a gesture.
    event.stopPropagation();
    event.preventDefault();
    if (event.key === "Escape") cancel();
    else drag.key?.(event);
  }

  window.addEventListener("pointermove", move, options);
  window.addEventListener("pointerup", release, options);
  window.addEventListener("pointercancel", cancel, options);
  window.addEventListener("keydown", key, options);
  if (drag.threshold === 0) move(press);
}
