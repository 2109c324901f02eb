import type { AssetReport } from "../../api/generated";
import { isPanorama } from "../../actions/asset";
import { carrying, placingHint } from "../../editor/carrying";
import { followDrag } from "../../lib/drag";
import { canMove, describeItems, moveItems } from "../../state/assetEdits";
import type { Item } from "../../state/assets";
import { carried } from "../../state/overlays";
import { canEdit } from "../../state/project";
import { dropHint } from "../../state/viewport";

/** Gives what dropping `items` would do, or null if they are not taken. */
type Receiver = (items: Item[]) => (() => void) | null;

const EDGE_PIXELS = 20;
const receivers = new WeakMap<Element, Receiver>();

/** The props that let an element take tiles. It has `data-receiving` while it would. */
export function receiving(receiver: Receiver) {
  return {
    "data-receiver": true,
    ref: (element: Element | null) => void (element && receivers.set(element, receiver)),
  };
}

/** The props that make an element stand for a folder, both to tiles and to files from outside. */
export function receivingInto(folder: string) {
  const receiver: Receiver = (items) => (canMove(items, folder) ? () => moveItems(items, folder) : null);
  return { "data-folder": folder, ...receiving(receiver) };
}

function hintFor(asset: AssetReport): string {
  if (asset.kind === "model") return placingHint();
  if (asset.kind === "sound") return "Drop to play it there";
  if (asset.kind === "font") return "Drop on a text of the game UI";
  return isPanorama(asset) ? "Drop to use as the sky" : "Drop on a surface to apply";
}

function scrollNearEdge(list: Element, { clientX, clientY }: PointerEvent) {
  const { left, right, top, bottom } = list.getBoundingClientRect();
  if (clientX < left || clientX > right || clientY < top) return;
  if (clientY < top + EDGE_PIXELS) list.scrollTop -= EDGE_PIXELS;
  if (clientY > bottom - EDGE_PIXELS) list.scrollTop += EDGE_PIXELS;
}

/** Follows a press on a tile of `list`: to the viewport, a folder or a field, or else it is a click. */
export function carry(press: PointerEvent, list: Element, items: Item[], click: () => void) {
  const asset = items.length === 1 ? items[0]?.asset : null;
  const inViewport = asset && carrying({ asset: asset.id });
  let marked: Element | null = null;
  let land: (() => void) | null = null;

  function mark(element: Element | null) {
    marked?.removeAttribute("data-receiving");
    element?.setAttribute("data-receiving", "");
    marked = element;
  }

  function move(event: PointerEvent) {
    if (!canEdit.value) return;
    const { clientX: x, clientY: y } = event;
    const isOver = inViewport?.move(event);
    const under = document.elementFromPoint(x, y)?.closest("[data-receiver]");
    if (isOver) land = () => inViewport?.drop();
    else land = (under && receivers.get(under)?.(items)) ?? null;
    mark(land && under ? under : null);
    dropHint.value = isOver && asset ? hintFor(asset) : null;
    // The viewport draws a model itself.
    carried.value = isOver && asset?.kind === "model" ? null : { label: describeItems(items), asset, x, y };
    scrollNearEdge(list, event);
  }

  function putDown() {
    mark(null);
    carried.value = null;
    dropHint.value = null;
  }

  function drop() {
    putDown();
    land?.();
  }

  function cancel() {
    putDown();
    inViewport?.cancel();
  }

  followDrag(press, { cursor: "grabbing", move, drop, cancel, click, key: inViewport?.key });
}
