import { signal } from "@preact/signals";
import type { DropPlace, EntityId, Row } from "../../api/generated";
import { outline } from "../../state/project";

export const ROW_HEIGHT = 26;

export const renaming = signal<EntityId | null>(null);
export const dropTarget = signal<{ target: EntityId; place: DropPlace } | null>(null);

/** The row `step` places after the active entity's, if it has been sent. */
export function rowFromFocus(step: number): Row | undefined {
  const { rows, offset, focus } = outline.value;
  return focus === null ? undefined : rows[focus - offset + step];
}

/** The active entity's nearest sibling above or below that is not itself selected. */
export function siblingRow(step: 1 | -1): Row | undefined {
  const active = rowFromFocus(0);
  if (!active) return undefined;
  const [{ rows }, index] = [outline.value, outline.value.rows.indexOf(active)];
  const onwards = step > 0 ? rows.slice(index + 1) : rows.slice(0, index).reverse();
  const found = onwards.find((row) => row.depth < active.depth || (row.depth === active.depth && !row.selected));
  return found?.depth === active.depth ? found : undefined;
}

/** Whether a row is selected, or is under one that is. */
export function isMoving(row: Row): boolean {
  const { rows } = outline.value;
  let depth = row.depth + 1;
  for (const above of rows.slice(0, rows.indexOf(row) + 1).reverse()) {
    if (above.depth >= depth) continue;
    if (above.selected) return true;
    depth = above.depth;
  }
  return false;
}
