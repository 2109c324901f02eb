import { batch, computed, signal } from "@preact/signals";
import type { ConsoleLine, ScriptId, ScriptMessage, ViewEvent } from "../api/generated";

const MOST_KEPT = 500;

export interface Line extends ConsoleLine {
  key: number;
  /** How many lines just before this one were left out. */
  skipped: number;
}

export const lines = signal<Line[]>([]);
/** Errors of the running game, or of the last one, in scripts that have not been edited since. */
export const faults = signal<Line[]>([]);
export const errorCount = computed(() => lines.value.filter(({ message }) => message.kind === "error").length);

let lastKey = 0;

function isSame(first: ScriptMessage, second: ScriptMessage): boolean {
  return (["kind", "file", "line", "message"] as const).every((part) => first[part] === second[part]);
}

export function clearConsole() {
  batch(() => {
    lines.value = [];
    faults.value = [];
  });
}

export function takeLines({ fresh, skipped, lines: arrived }: Extract<ViewEvent, { type: "console" }>) {
  if (fresh) clearConsole();
  const all = [...lines.value];
  for (const [index, said] of arrived.entries()) {
    const line = { ...said, key: ++lastKey, skipped: index === 0 ? skipped : 0 };
    // An error that comes every tick would otherwise push out what was printed between.
    const earlier = said.message.kind === "print" ? all.slice(-1) : all;
    const same = earlier.findLast(({ message }) => isSame(message, said.message));
    if (same) all[all.lastIndexOf(same)] = { ...same, count: same.count + said.count };
    else all.push(line);
    const isNews = !faults.value.some(({ message }) => isSame(message, said.message));
    if (said.message.kind === "error" && said.script && isNews)
      faults.value = [...faults.value, line].slice(-MOST_KEPT);
  }
  lines.value = all.slice(-MOST_KEPT);
}

export function forgetFaults(script: ScriptId) {
  const others = faults.peek().filter((fault) => fault.script !== script);
  if (others.length < faults.peek().length) faults.value = others;
}
