import { effect, untracked } from "@preact/signals";
import { allActions } from "../actions/registry";
import { boundTo } from "../actions/shortcuts";
import type { GameInput } from "../api/generated";
import { send } from "../api/view";
import { MOUSE_BUTTONS } from "../lib/controls";
import { pollGamepads } from "../lib/gamepads";
import { dialog } from "../state/overlays";
import { camera, isPaused, isPlaying, pointerCaptured, throughGame, wantsPointer } from "../state/play";

/** What is needed to work on a selection, so the editor's camera keeps these from the game. */
const EDITING_KEYS = ["f", "F2", "Delete", "Escape"];

const PIXELS_PER_NOTCH = 100;

const tell = (input: GameInput) => send({ type: "game", input });
const control = (name: string, value: number) => tell({ kind: "control", name, value });

function isForEditor(event: KeyboardEvent): boolean {
  // A Mac sends no release for a key that was pressed with Command.
  if (event.metaKey) return true;
  const bound = boundTo(event, allActions);
  if (bound.some(({ duringGame }) => duringGame)) return true;
  return camera.value === "editor" && bound.length > 0 && (event.ctrlKey || EDITING_KEYS.includes(event.key));
}

function reportKeys(canvas: HTMLCanvasElement, signal: AbortSignal) {
  function press(event: KeyboardEvent) {
    if (isForEditor(event)) return;
    event.preventDefault();
    if (!event.repeat) control(event.code, 1);
    const text = event.key;
    if ([...text].length === 1 && (!event.ctrlKey || event.getModifierState("AltGraph"))) tell({ kind: "text", text });
  }
  canvas.addEventListener("keydown", press, { signal });
  canvas.addEventListener("keyup", (event) => control(event.code, 0), { signal });
}

/** Mouse events and not pointer events, which say nothing of a second button. */
function reportMouse(canvas: HTMLCanvasElement, signal: AbortSignal) {
  const held = new Set<string>();

  function move(event: MouseEvent) {
    if (!throughGame.value || (event.target !== canvas && held.size === 0)) return;
    const box = canvas.getBoundingClientRect();
    const at: [number, number] = pointerCaptured.value
      ? [box.width / 2, box.height / 2]
      : [event.clientX - box.left, event.clientY - box.top];
    tell({ kind: "pointer", at, by: event.type === "mousemove" ? [event.movementX, event.movementY] : [0, 0] });
  }

  function press(event: MouseEvent) {
    const name = MOUSE_BUTTONS[event.button];
    if (!throughGame.value || !name) return;
    canvas.focus();
    // The click that gives the game the pointer is not a shot.
    if (wantsPointer.value && !pointerCaptured.value) return capturePointer(canvas);
    move(event);
    held.add(name);
    control(name, 1);
  }

  function release(event: MouseEvent) {
    const name = MOUSE_BUTTONS[event.button];
    if (name && held.delete(name)) control(name, 0);
  }

  function scroll({ deltaY, deltaMode }: WheelEvent) {
    const notches = deltaMode === WheelEvent.DOM_DELTA_PIXEL ? deltaY / PIXELS_PER_NOTCH : Math.sign(deltaY);
    if (throughGame.value) tell({ kind: "scroll", notches });
  }

  canvas.addEventListener("wheel", scroll, { signal, passive: true });
  canvas.addEventListener("mousedown", press, { signal });
  window.addEventListener("mousemove", move, { signal });
  window.addEventListener("mouseup", release, { signal });
}

function reportTouches(canvas: HTMLCanvasElement, signal: AbortSignal) {
  function report(event: TouchEvent) {
    if (!throughGame.value) return;
    // Else the browser follows a tap with a click of the mouse.
    event.preventDefault();
    const { left, top } = canvas.getBoundingClientRect();
    const isDown = event.type === "touchstart" || event.type === "touchmove";
    for (const { identifier, clientX, clientY } of event.changedTouches) {
      tell({ kind: "touch", finger: identifier >>> 0, at: isDown ? [clientX - left, clientY - top] : null });
    }
  }
  for (const type of ["touchstart", "touchmove", "touchend", "touchcancel"] as const) {
    canvas.addEventListener(type, report, { signal, passive: false });
  }
}

/** A browser refuses unless there has just been a click, and then the viewport asks for one. */
function capturePointer(canvas: HTMLCanvasElement) {
  Promise.resolve(canvas.requestPointerLock()).catch(() => undefined);
}

/** A gamepad drives the game whichever panel has the focus, so that one can steer and tune at once. */
function reportGamepads(canvas: HTMLCanvasElement, signal: AbortSignal) {
  let sent = new Map<string, number>();
  function release() {
    tell({ kind: "release" });
    sent = new Map();
  }
  canvas.addEventListener("blur", release, { signal });
  pollGamepads((held) => {
    if (dialog.peek()) held.clear();
    for (const name of sent.keys()) if (!held.has(name)) control(name, 0);
    for (const [name, amount] of held) if (sent.get(name) !== amount) control(name, amount);
    sent = held;
  }, signal);
}

/** Gives the player's input to each game that runs, until the returned function is called. */
export function reportGameInput(canvas: HTMLCanvasElement): () => void {
  const noteCapture = () => (pointerCaptured.value = document.pointerLockElement === canvas);
  document.addEventListener("pointerlockchange", noteCapture);
  const stops = [
    () => document.removeEventListener("pointerlockchange", noteCapture),
    effect(() => {
      if (!isPlaying.value) return;
      const listening = new AbortController();
      for (const report of [reportKeys, reportMouse, reportTouches, reportGamepads]) report(canvas, listening.signal);
      return () => listening.abort();
    }),
    effect(() => void (isPlaying.value && !isPaused.value && untracked(() => canvas.focus()))),
    effect(() => {
      if (!wantsPointer.value) return;
      if (document.activeElement === canvas) capturePointer(canvas);
      return () => document.exitPointerLock();
    }),
  ];
  return () => stops.forEach((stop) => stop());
}
