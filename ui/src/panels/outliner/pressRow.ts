import type { Row } from "../../api/generated";
import { send } from "../../api/view";
import { followDrag } from "../../lib/drag";
import { counted } from "../../lib/words";
import { leaveAssets } from "../../state/assets";
import { carried } from "../../state/overlays";
import { canEdit, inspected, outline } from "../../state/project";
import { dropTarget, isMoving, ROW_HEIGHT } from "./rows";

function scrollNearEdge(tree: Element, y: number) {
  const { top, bottom } = tree.getBoundingClientRect();
  if (y < top + ROW_HEIGHT) tree.scrollTop -= ROW_HEIGHT / 2;
  if (y > bottom - ROW_HEIGHT) tree.scrollTop += ROW_HEIGHT / 2;
}

/** The edges of a row stand for the gaps beside it. The gap under an open row is before its first child. */
function targetAt(x: number, y: number): typeof dropTarget.value {
  const element = document.elementFromPoint(x, y)?.closest<HTMLElement>("[data-entity]");
  const { rows } = outline.value;
  const index = rows.findIndex(({ id }) => id === element?.dataset.entity);
  const [row, next] = [rows[index], rows[index + 1]];
  if (!element || !row || isMoving(row)) return null;
  const part = (y - element.getBoundingClientRect().top) / ROW_HEIGHT;
  if (part > 0.75 && row.open && next) return { target: next.id, place: "before" };
  if (row.depth === 0) return { target: row.id, place: "inside" };
  return { target: row.id, place: part < 0.25 ? "before" : part > 0.75 ? "after" : "inside" };
}

function putDown() {
  carried.value = null;
  dropTarget.value = null;
}

/** Selects, and moves the selection in the tree if the press becomes a drag. */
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

  followDrag(press, {
    cursor: "grabbing",
    click: () => row.selected && select("replace"),
    move({ clientX: x, clientY: y }) {
      if (!canEdit.value || row.part) return;
      const { count } = inspected.value;
      carried.value = { label: row.selected && count > 1 ? counted(count, "entity", "entities") : row.name, x, y };
      const found = targetAt(x, y);
      dropTarget.value = found?.target === row.id ? null : found;
      scrollNearEdge(tree, y);
    },
    drop() {
      if (dropTarget.value) send({ type: "rehang", ...dropTarget.value });
      putDown();
    },
    cancel: putDown,
  });
}
