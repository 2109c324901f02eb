import { moveLayer } from "../../actions/layer";
import type { LayerReport } from "../../api/generated";
import { followDrag } from "../../lib/drag";
import { dropGap, sublayers } from "../../state/layers";
import { carried } from "../../state/overlays";
import { canEdit } from "../../state/project";

function putDown() {
  carried.value = null;
  dropGap.value = null;
}

/** Reorders a sublayer if the press becomes a drag. */
export function dragLayer(press: PointerEvent, layer: LayerReport) {
  const position = () => sublayers.value.findIndex(({ id }) => id === layer.id);
  const list = (press.currentTarget as HTMLElement).closest("ul");
  if (press.button !== 0 || !canEdit.value || position() < 0 || !list) return;
  followDrag(press, {
    cursor: "grabbing",
    move({ clientX: x, clientY: y }) {
      carried.value = { label: layer.name, x, y };
      const boxes = [...list.children].map((row) => row.getBoundingClientRect());
      const gap = boxes.filter(({ top, height }) => top + height / 2 < y).length;
      const { left, right } = list.getBoundingClientRect();
      dropGap.value = x < left || x > right || gap === position() || gap === position() + 1 ? null : gap;
    },
    drop() {
      const gap = dropGap.value;
      if (gap !== null) moveLayer(layer, gap > position() ? gap - 1 : gap);
      putDown();
    },
    cancel: putDown,
  });
}
