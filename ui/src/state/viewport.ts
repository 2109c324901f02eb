import { signal } from "@preact/signals";
import { createRef } from "preact";

export const canvas = createRef<HTMLCanvasElement>();

/** What would happen if the thing being dragged were dropped now. */
export const dropHint = signal<string | null>(null);

/** Whether the right button is held on it, so that keys fly the camera. */
export const isLooking = signal(false);

/** Whether the frames lie beneath the page, and not in the canvas. */
export const underlaid = signal(false);

export function drawFrame(frame: ImageData) {
  const target = canvas.current;
  if (!target) return;
  // Setting a size clears and reallocates the canvas, even when the size is the same.
  if (target.width !== frame.width) target.width = frame.width;
  if (target.height !== frame.height) target.height = frame.height;
  target.getContext("2d")?.putImageData(frame, 0, 0);
  target.dataset.frames = String(Number(target.dataset.frames) + 1);
}

/** The viewport's pixel at a point of the page, if the point is over it. */
export function viewportPixel(pageX: number, pageY: number): [number, number] | null {
  const box = canvas.current?.getBoundingClientRect();
  if (!box || pageX < box.left || pageX >= box.right || pageY < box.top || pageY >= box.bottom) return null;
  return [pageX - box.left, pageY - box.top];
}
