import type { EntityId, Row } from "../../api/generated";
import { send } from "../../api/view";
import { followDrag } from "../../lib/drag";
import { counted } from "../../lib/words";
import { leaveAssets } from "../../state/assets";
import { carried } from "../../state/overlays";
import { canEdit } from "../../state/project";
import { dropTarget, entitiesToMove, movingRows, reparent, ROW_HEIGHT } from "./rows";

function scrollNearEdge(tree: Element, y: number) {
  const { top, bottom } = tree.getBoundingClientRect();
  if (y < top + ROW_HEIGHT) tree.scrollTop -= ROW_HEIGHT / 2;
  if (y > bottom - ROW_HEIGHT) tree.scrollTop += ROW_HEIGHT / 2;
}

function putDown() {
  carried.value = null;
  dropTarget.value = null;
}

/** Selects, and reparents if the press becomes a drag. */
export function pressRow(press: PointerEvent, row: Row) {
  const select = (mode: "replace" | "toggle" | "range") => send({ type: "select", entity: row.id, mode });
  const tree = (press.currentTarget as HTMLElement).closest<HTMLElement>("[role=tree]")!;
  // First, so that a half-typed field is applied before the selection changes.
  tree.focus({ preventScroll: true });
  leaveAssets();
  if (press.button === 0 && press.shiftKey) return select("range");
  if (press.button === 0 && (press.ctrlKey || press.metaKey)) return select("toggle");
  // A press on a selected row may begin to drag the whole selection, so narrowing it waits for the release.
  if (!row.selected) select("replace");
  if (press.button !== 0) return;

  let entities: EntityId[] | null | undefined = row.selected ? undefined : [row.id];
  followDrag(press, {
    cursor: "grabbing",
    click: () => row.selected && select("replace"),
    move({ clientX: x, clientY: y }) {
      if (!canEdit.value || row.part) return;
      if (entities === undefined) entities = entitiesToMove();
      if (!entities) return;
      carried.value = { label: entities.length > 1 ? counted(entities.length, "entity", "entities") : row.name, x, y };
      const under = document.elementFromPoint(x, y)?.closest<HTMLElement>("[data-entity]")?.dataset.entity;
      dropTarget.value = under && under !== row.id && !movingRows().all.has(under) ? under : null;
      scrollNearEdge(tree, y);
    },
    drop() {
      if (dropTarget.value && entities) reparent(dropTarget.value, entities);
      putDown();
    },
    cancel: putDown,
  });
}
