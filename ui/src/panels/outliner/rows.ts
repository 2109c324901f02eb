import { signal } from "@preact/signals";
import type { EntityId, Row } from "../../api/generated";
import { counted } from "../../lib/words";
import { apply } from "../../state/edits";
import { inspected, outline } from "../../state/project";
import { notify } from "../../state/toasts";

export const ROW_HEIGHT = 26;

export const renaming = signal<EntityId | null>(null);
export const dropTarget = signal<EntityId | null>(null);

/** The row `step` places after the active entity's, if it has been sent. */
export function rowFromFocus(step: number): Row | undefined {
  const { rows, offset, focus } = outline.value;
  return focus === null ? undefined : rows[focus - offset + step];
}

/** The nearest earlier sibling of the active entity that is not itself selected. */
export function siblingAbove(): Row | undefined {
  const active = rowFromFocus(0);
  if (!active) return undefined;
  const { rows } = outline.value;
  const before = rows.slice(0, rows.indexOf(active));
  const found = before.findLast((row) => row.depth < active.depth || (row.depth === active.depth && !row.selected));
  return found?.depth === active.depth ? found : undefined;
}

/** The selected rows that have no selected ancestor, and the ids of every row that would move with them. */
export function movingRows(): { roots: Row[]; all: Set<EntityId> } {
  const roots: Row[] = [];
  const all = new Set<EntityId>();
  let root: Row | null = null;
  for (const row of outline.value.rows) {
    if (root && row.depth <= root.depth) root = null;
    if (!root && row.selected) {
      root = row;
      roots.push(row);
    }
    if (root) all.add(row.id);
  }
  return { roots, all };
}

/** The entities to move, or null after saying why not: the page knows only of the rows near the screen. */
export function entitiesToMove(): EntityId[] | null {
  const { count, active } = inspected.value;
  if (count === 1 && active) return [active.id];
  const unseen = count - outline.value.rows.filter((row) => row.selected).length;
  if (unseen <= 0) return movingRows().roots.map((row) => row.id);
  const hidden = counted(unseen, "selected entity is", "selected entities are");
  notify("warning", `Nothing was moved: ${hidden} out of sight in the outliner. Move fewer at a time.`);
  return null;
}

export function reparent(parent: string, entities = entitiesToMove()) {
  if (entities?.length) apply("Reparent", ...entities.map((entity) => ({ op: "reparent" as const, entity, parent })));
}
