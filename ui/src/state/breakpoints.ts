import { computed, signal } from "@preact/signals";
import type { Breakpoints, EntityId, LineBreakpoint, ScriptId } from "../api/generated";
import { scripts } from "./scripts";

/** Each script's, with the text that their lines are of. */
export const lineBreakpoints = signal<Record<ScriptId, { text: string; lines: LineBreakpoint[] }>>({});
export const stepBreakpoints = signal<EntityId[]>([]);

/** As a game takes them. */
export const breakpoints = computed((): Breakpoints => {
  const own = scripts.value.flatMap(({ id, module }) => {
    const set = lineBreakpoints.value[id];
    return set?.lines.length ? [{ module, ...set }] : [];
  });
  return { scripts: own, steps: stepBreakpoints.value };
});

export function toggleStepBreakpoint(step: EntityId) {
  const others = stepBreakpoints.value.filter((it) => it !== step);
  stepBreakpoints.value = stepBreakpoints.value.includes(step) ? others : [...others, step];
}

export function forgetBreakpoints() {
  lineBreakpoints.value = {};
  stepBreakpoints.value = [];
}
