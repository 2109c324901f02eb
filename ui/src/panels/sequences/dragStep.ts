import { signal } from "@preact/signals";
import type { TargetedPointerEvent } from "preact";
import type { EntityId } from "../../api/generated";
import { followDrag } from "../../lib/drag";
import { moveStep } from "./edits";

/** Where the step that is being dragged would go. */
export const dropSpot = signal<{ parent: EntityId; before?: EntityId } | null>(null);

export function dragStep(press: TargetedPointerEvent<HTMLElement>, step: EntityId) {
  const own = press.currentTarget.closest(".step");
  followDrag(press, {
    cursor: "grabbing",
    move({ clientX, clientY }) {
      const row = document.elementFromPoint(clientX, clientY)?.closest<HTMLElement>("[data-parent]");
      const { parent, step: before } = row && !own?.contains(row) ? row.dataset : ({} as DOMStringMap);
      dropSpot.value = parent ? { parent, before } : null;
    },
    drop() {
      if (dropSpot.value) moveStep(step, dropSpot.value.parent, dropSpot.value.before);
      dropSpot.value = null;
    },
    cancel: () => (dropSpot.value = null),
  });
}
