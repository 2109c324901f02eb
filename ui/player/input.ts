import { MOUSE_BUTTONS } from "../src/lib/controls";
import { pollGamepads } from "../src/lib/gamepads";
import type { Player } from "./engine";

const PIXELS_PER_NOTCH = 100;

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
    if ([...event.key].length === 1 && (!event.ctrlKey || event.getModifierState("AltGraph")))
      player.type_text(event.key);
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
    player.scroll(
      event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? event.deltaY / PIXELS_PER_NOTCH : Math.sign(event.deltaY),
    );
  }
  canvas.addEventListener("wheel", scroll, { passive: false });

  function touch(event: TouchEvent) {
    // Else the browser follows a tap with a click of the mouse.
    event.preventDefault();
    const isDown = event.type === "touchstart" || event.type === "touchmove";
    for (const finger of event.changedTouches) player.touch(finger.identifier >>> 0, isDown, ...place(finger));
  }
  for (const type of ["touchstart", "touchmove", "touchend", "touchcancel"] as const)
    canvas.addEventListener(type, touch, { passive: false });

  let sent = new Map<string, number>();
  canvas.addEventListener("blur", () => {
    player.release_all();
    sent = new Map();
  });
  pollGamepads((held) => {
    for (const name of sent.keys()) if (!held.has(name)) player.control(name, 0);
    for (const [name, amount] of held) if (sent.get(name) !== amount) player.control(name, amount);
    sent = held;
  }, new AbortController().signal);
}
