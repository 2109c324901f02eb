import { effect, untracked } from "@preact/signals";
import { allActions } from "../actions/registry";
import { boundTo } from "../actions/shortcuts";
import type { GameInput } from "../api/generated";
import { send } from "../api/view";
import { MOUSE_BUTTONS, notchesOf, onTouches, textOf } from "../lib/controls";
import { followGamepads } from "../lib/gamepads";
import { dialog } from "../state/overlays";
import { camera, isPaused, isPlaying, pointerCaptured, throughGame, wantsPointer } from "../state/play";

/** What is needed to work on a selection, so the editor's camera keeps these from the game. */
const EDITING_KEYS = ["f", "F2", "Delete", "Escape"];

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
    const text = textOf(event);
    if (text) tell({ kind: "text", text });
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

  function scroll(event: WheelEvent) {
    if (throughGame.value) tell({ kind: "scroll", notches: notchesOf(event) });
  }

  canvas.addEventListener("wheel", scroll, { signal, passive: true });
  canvas.addEventListener("mousedown", press, { signal });
  window.addEventListener("mousemove", move, { signal });
  window.addEventListener("mouseup", release, { signal });
}

function reportTouches(canvas: HTMLCanvasElement, signal: AbortSignal) {
  function report(finger: number, isDown: boolean, { clientX, clientY }: Touch) {
    const { left, top } = canvas.getBoundingClientRect();
    tell({ kind: "touch", finger, at: isDown ? [clientX - left, clientY - top] : null });
  }
  onTouches(canvas, report, { signal, when: () => throughGame.value });
}

/** A browser refuses unless there has just been a click, and then the viewport asks for one. */
function capturePointer(canvas: HTMLCanvasElement) {
  Promise.resolve(canvas.requestPointerLock()).catch(() => undefined);
}

/** A gamepad drives the game whichever panel has the focus, so that one can steer and tune at once. */
function reportGamepads(canvas: HTMLCanvasElement, signal: AbortSignal) {
  const forget = followGamepads(control, signal, () => !dialog.peek());
  function release() {
    tell({ kind: "release" });
    forget();
  }
  canvas.addEventListener("blur", release, { signal });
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
