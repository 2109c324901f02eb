import { MOUSE_BUTTONS, notchesOf, onTouches, textOf } from "../src/lib/controls";
import { followGamepads } from "../src/lib/gamepads";
import type { Player } from "./engine";

/** Reloading, the tools and the like stay the browser's. */
const isForBrowser = (event: KeyboardEvent) =>
  event.metaKey || /^F\d+$/.test(event.key) || (event.ctrlKey && event.code === "KeyR");

export function listen(canvas: HTMLCanvasElement, player: Player) {
  function place({ clientX, clientY }: { clientX: number; clientY: number }) {
    const { left, top, width, height } = canvas.getBoundingClientRect();
    const isLocked = document.pointerLockElement === canvas;
    return [isLocked ? width / 2 : clientX - left, isLocked ? height / 2 : clientY - top, width, height] as const;
  }

  canvas.addEventListener("keydown", (event) => {
    if (event.metaKey) return;
    if (!isForBrowser(event)) event.preventDefault();
    if (!event.repeat) player.control(event.code, 1);
    const text = textOf(event);
    if (text) player.type_text(text);
  });
  canvas.addEventListener("keyup", (event) => player.control(event.code, 0));

  canvas.addEventListener("mousedown", (event) => {
    // The click that gives the game the pointer is not a shot.
    if (player.wants_pointer() && !document.pointerLockElement)
      return void Promise.resolve(canvas.requestPointerLock()).catch(console.warn);
    player.point(...place(event));
    player.control(MOUSE_BUTTONS[event.button] ?? "", 1);
  });
  addEventListener("mouseup", (event) => player.control(MOUSE_BUTTONS[event.button] ?? "", 0));
  addEventListener("mousemove", (event) => {
    player.point(...place(event));
    if (document.pointerLockElement || !player.wants_pointer()) player.move_mouse(event.movementX, event.movementY);
  });
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());

  function scroll(event: WheelEvent) {
    event.preventDefault();
    player.scroll(notchesOf(event));
  }
  canvas.addEventListener("wheel", scroll, { passive: false });

  onTouches(canvas, (finger, isDown, touch) => player.touch(finger, isDown, ...place(touch)));

  const forget = followGamepads((name, amount) => player.control(name, amount), new AbortController().signal);
  canvas.addEventListener("blur", () => {
    player.release_all();
    forget();
  });
}
