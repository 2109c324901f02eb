import type { ViewInput } from "../api/generated";
import { send } from "../api/view";
import { throughGame } from "../state/play";
import { isLooking } from "../state/viewport";
import { reportCameraKeys } from "./cameraKeys";

type PointerInput = Extract<ViewInput, { type: "pointer" }>;

declare global {
  interface Window {
    /** Set by the desktop window where it can paint frames beneath the page. */
    hasUnderlay?: boolean;
  }
}

const PIXELS_PER_LINE = 32;

/**
 * Device pixels to a CSS pixel. WebKitGTK zooms the page by the desktop's text scale and leaves that out of
 * `devicePixelRatio`, but the thinnest border is always one device pixel.
 */
function measureDensity(): number {
  const probe = document.body.appendChild(document.createElement("div"));
  probe.style.cssText = "position: fixed; border: 0.01px solid";
  const hairline = parseFloat(getComputedStyle(probe).borderTopWidth);
  probe.remove();
  return 1 / hairline;
}

function reportSize(canvas: HTMLCanvasElement, signal: AbortSignal) {
  function report() {
    const box = canvas.getBoundingClientRect();
    const scale = window.hasUnderlay ? measureDensity() : devicePixelRatio;
    // On whole device pixels, so that a frame is shown without resampling.
    const [x, y] = [Math.round(box.left * scale), Math.round(box.top * scale)];
    const [width, height] = [Math.round(box.right * scale) - x, Math.round(box.bottom * scale) - y];
    if (width === 0 || height === 0) return;
    if (window.hasUnderlay) send({ type: "underlay", x, y, width, height });
    send({ type: "resize", width: width / scale, height: height / scale, scale });
  }

  // Moving to a screen of another density resizes nothing.
  function watchDensity() {
    const query = matchMedia(`(resolution: ${devicePixelRatio}dppx)`);
    query.addEventListener("change", report, { signal, once: true });
    query.addEventListener("change", watchDensity, { signal, once: true });
  }

  const observer = new ResizeObserver(report);
  observer.observe(canvas);
  signal.addEventListener("abort", () => observer.disconnect());
  watchDensity();
}

function reportPointer(canvas: HTMLCanvasElement, signal: AbortSignal) {
  let held: number | null = null;
  let move: PointerInput | null = null;
  let last: PointerEvent | null = null;
  let wheel = 0;
  let frame: number | null = null;

  function describe(
    phase: PointerInput["phase"],
    event: PointerEvent,
    keys: MouseEvent | KeyboardEvent = event,
  ): PointerInput {
    const box = canvas.getBoundingClientRect();
    const [x, y] = [event.clientX - box.left, event.clientY - box.top];
    const modifiers = { shift: keys.shiftKey, ctrl: keys.ctrlKey || keys.metaKey, alt: keys.altKey };
    last = event;
    return { type: "pointer", phase, x, y, button: held ?? 0, ...modifiers };
  }

  function flush() {
    if (move) send(move);
    if (wheel !== 0) send({ type: "wheel", delta: wheel });
    move = null;
    wheel = 0;
  }

  /** Sends at once after a pause, and then at most once a frame. */
  function pace() {
    if (frame !== null || (!move && wheel === 0)) return;
    flush();
    frame = requestAnimationFrame(() => {
      frame = null;
      pace();
    });
  }

  function hold(button: number | null) {
    held = button;
    isLooking.value = button === 2;
  }

  function sendInOrder(input: ViewInput) {
    flush();
    send(input);
  }

  function listen<Type extends keyof HTMLElementEventMap>(
    type: Type,
    handle: (event: HTMLElementEventMap[Type]) => void,
  ) {
    canvas.addEventListener(type, handle, { signal, passive: false });
  }

  listen("pointerdown", (event) => {
    if (held !== null || event.button > 2 || throughGame.value) return;
    hold(event.button);
    // First, so that a half-typed field is applied before the selection changes.
    canvas.focus();
    canvas.setPointerCapture(event.pointerId);
    sendInOrder(describe("down", event));
  });
  listen("pointermove", (event) => {
    if (held === null && throughGame.value) return;
    move = describe("move", event);
    pace();
  });
  listen("pointerup", (event) => {
    if (held !== null) sendInOrder(describe("up", event));
    hold(null);
  });
  listen("pointercancel", () => {
    if (held !== null) sendInOrder({ type: "cancel" });
    hold(null);
  });
  listen("pointerleave", (event) => {
    if (held === null && !throughGame.value) sendInOrder(describe("leave", event));
  });
  // Ctrl takes effect in a drag without waiting for the pointer to move.
  for (const type of ["keydown", "keyup"] as const) {
    listen(
      type,
      (event) => held === 0 && last && event.key === "Control" && sendInOrder(describe("move", last, event)),
    );
  }
  listen("wheel", (event) => {
    event.preventDefault();
    if (throughGame.value) return;
    wheel += event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : PIXELS_PER_LINE);
    pace();
  });
  // Without this, WebKitGTK never ends a right drag.
  listen("contextmenu", (event) => event.preventDefault());
  // The middle button would start scrolling, or paste.
  listen("mousedown", (event) => event.button === 1 && event.preventDefault());
}

/** Sends the canvas's size and pointer to Rust until the returned function is called. */
export function reportInput(canvas: HTMLCanvasElement): () => void {
  const listening = new AbortController();
  reportSize(canvas, listening.signal);
  reportPointer(canvas, listening.signal);
  reportCameraKeys(canvas, listening.signal);
  return () => listening.abort();
}
