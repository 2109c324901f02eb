import { call, messageOf, type Target } from "../api/client";
import type { Adjustment, EntityId, JsonValue, Step } from "../api/generated";
import { send } from "../api/view";
import { fieldLabel } from "../lib/words";
import { editTarget } from "./layers";
import { finishTyping, here } from "./place";
import { expected, inspected } from "./project";
import { notify, notifyError } from "./toasts";

const LOST = "That edit was not made, because the connection to Weft is lost.";

let placeLeft: Target | null = null;

/** The view has been moved from elsewhere, such as the command line. What was being typed goes where it was meant. */
export function finishTypingBehind() {
  placeLeft = here();
  finishTyping();
  placeLeft = null;
}

/** Gives whether the edit is on its way to what the view shows. */
export function apply(label: string, ...ops: Step[]): boolean {
  if (placeLeft) {
    call("apply", { label, ops, layer: editTarget.value?.id }, placeLeft).catch(notifyError);
    return false;
  }
  const sent = send({ type: "apply", transaction: { label, ops } });
  if (!sent) notify("error", LOST);
  return sent;
}

/** For a dialog, which has to know whether the edit was refused. */
export async function applyAt(target: Target, label: string, ...ops: Step[]) {
  const { warnings } = await call("apply", { label, ops }, target).catch((error) => {
    throw new Error(messageOf(error).replace(/^ops\[\d+\]\S*: /, ""));
  });
  warnings.forEach((warning) => notify("warning", warning));
}

/** Edits everything that is selected. */
export function adjust(adjustment: Adjustment) {
  if (!send({ type: "adjust", adjustment })) notify("error", LOST);
}

export function rename(entity: EntityId, name: string) {
  apply("Rename", { op: "rename", entity, name });
}

/** Shows the value at once: the field does not flick back, and a quick edit of Y builds on the edit of X. */
export function setField(entity: EntityId, component: string, field: string, data: Record<string, JsonValue>) {
  const { active } = inspected.value;
  const whose = active?.id === entity ? ` of ${active.name}` : "";
  const sent = apply(`Set ${fieldLabel(field).toLowerCase()}${whose}`, { op: "set", entity, component, data });
  if (!sent || active?.id !== entity) return;
  const before = active.components[component];
  const after = { ...before, ...data };
  // The op leaves alone the properties that it does not name.
  if (data.properties) after.properties = { ...(before?.properties as object), ...(data.properties as object) };
  const components = { ...active.components, [component]: after };
  expected.value = { ...inspected.value, active: { ...active, components } };
}
