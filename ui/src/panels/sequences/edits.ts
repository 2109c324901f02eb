import type { EntityId, JsonValue, StepReport } from "../../api/generated";
import { apply } from "../../state/edits";
import { KINDS } from "./kinds";

/** What a new step starts with, so that it does something at once. */
const FIRST_VALUES: Record<string, Record<string, JsonValue>> = {
  add: { value: "1" },
  repeat: { count: 3 },
  move: { offset: [0, 1, 0] },
};

export function addStep(parent: StepReport, kind: string) {
  const stem = `${parent.path}/${kind[0]?.toUpperCase()}${kind.slice(1)}`;
  let path = stem;
  for (let number = 2; parent.steps.some((step) => step.path === path); number++) path = `${stem}${number}`;
  apply(`Add the step ${KINDS[kind]?.label}`, {
    op: "add",
    path,
    components: { Step: { kind, ...FIRST_VALUES[kind] } },
  });
}

export function setStep({ id }: StepReport, data: Record<string, JsonValue>) {
  apply("Edit a step", { op: "set", entity: id, component: "Step", data });
}

/** With nothing to go before, it goes to the end. */
export function moveStep(entity: EntityId, parent: EntityId, before?: EntityId) {
  if (entity !== before) apply("Move a step", { op: "reparent", entity, parent, before: before ?? null });
}
