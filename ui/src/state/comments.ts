import { signal } from "@preact/signals";
import type { Badge } from "../api/generated";
import { send } from "../api/view";
import { showPanel } from "./layout";
import { finishTyping } from "./place";

export const badges = signal<Badge[]>([]);
export const openThread = signal<string | null>(null);

/** The comment tool: waiting for a click, or for the words about a pixel or else the selection. */
export const commenting = signal<"aiming" | { at: [number, number] | null } | null>(null);

export function readThread(thread: string) {
  openThread.value = thread;
  showPanel("left", "comments");
}

/** Also turns the viewport to its pin. */
export function goToThread(thread: string) {
  finishTyping();
  readThread(thread);
  send({ type: "showComment", thread });
}
