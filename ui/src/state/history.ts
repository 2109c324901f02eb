import { computed, signal } from "@preact/signals";
import type { LogEntry } from "../api/generated";
import { send } from "../api/view";
import { finishTyping } from "./place";
import { lens } from "./project";

/** While scrubbing, the lens is a few steps behind what was asked for. */
const MOST_REMEMBERED = 32;
const asked = signal<LogEntry[]>([]);

export const pastId = computed(() => (lens.value?.kind === "history" ? lens.value.at : null));
/** The point in history that the viewport shows. */
export const past = computed(() => asked.value.find(({ id }) => id === pastId.value));

export function remember(entry: LogEntry) {
  asked.value = [entry, ...asked.peek()].slice(0, MOST_REMEMBERED);
}

export function lookAt(entry: LogEntry) {
  finishTyping();
  remember(entry);
  send({ type: "look", lens: { kind: "history", at: entry.id } });
}

export function stopLooking() {
  send({ type: "look", lens: null });
}
