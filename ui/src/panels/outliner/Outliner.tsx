import { Plus } from "lucide-preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { perform } from "../../actions/action";
import { presets } from "../../actions/add";
import * as edit from "../../actions/edit";
import * as instance from "../../actions/instance";
import { make } from "../../actions/prefab";
import { frame } from "../../actions/view";
import type { Row } from "../../api/generated";
import { send } from "../../api/view";
import { clamp } from "../../lib/numbers";
import { leaveAssets } from "../../state/assets";
import { contextMenu } from "../../state/overlays";
import { canEdit, outline } from "../../state/project";
import { IconButton } from "../../widgets/Button";
import { Menu } from "../../widgets/Menu";
import { useOpener } from "../../widgets/useOpener";
import { OutlinerRow } from "./OutlinerRow";
import { renaming, ROW_HEIGHT, rowFromFocus } from "./rows";
import { useRowWindow } from "./useRowWindow";

const STEPS: Record<string, "up" | "down" | "in" | "out"> = {
  ArrowUp: "up",
  ArrowDown: "down",
  ArrowRight: "in",
  ArrowLeft: "out",
};
const INSTANCE_MENU = [instance.open, instance.applyAll, instance.revertAll, instance.unpack, instance.load];

function rowMenu(row: Row) {
  return [
    [edit.rename, edit.duplicate, edit.hide, edit.remove],
    [edit.moveIn, edit.moveOut],
    row.instance || row.part ? [make, ...INSTANCE_MENU] : [make],
    [frame],
  ];
}

function press(event: KeyboardEvent) {
  if (event.target !== event.currentTarget) return;
  const direction = STEPS[event.key];
  if (direction || event.key === "Enter") leaveAssets();
  if (event.shiftKey && (direction === "up" || direction === "down")) {
    const row = rowFromFocus(direction === "up" ? -1 : 1);
    if (row) send({ type: "select", entity: row.id, mode: "range" });
  } else if (direction) send({ type: "step", direction });
  else if (event.key === "Enter") perform(edit.rename);
  else return;
  event.preventDefault();
}

function openMenu(event: MouseEvent) {
  event.preventDefault();
  const byKeyboard = event.button !== 2;
  const focused = byKeyboard ? document.getElementById(`row-${rowFromFocus(0)?.id}`) : null;
  const onRow = focused ?? (event.target as Element).closest<HTMLElement>("[role=treeitem]");
  const row = outline.value.rows.find(({ id }) => id === onRow?.dataset.entity);
  const anchor = focused?.getBoundingClientRect() ?? new DOMRect(event.clientX, event.clientY);
  contextMenu.value = row
    ? { label: "Entity", anchor, groups: rowMenu(row) }
    : { label: "Add", anchor, groups: presets };
}

export function Outliner() {
  const tree = useRef<HTMLDivElement>(null);
  const { total, offset, rows, focus } = outline.value;
  const active = rowFromFocus(0);
  useRowWindow(tree);

  useLayoutEffect(() => {
    const element = tree.current;
    if (!element || focus === null) return;
    const top = focus * ROW_HEIGHT;
    element.scrollTop = clamp(element.scrollTop, top + ROW_HEIGHT - element.clientHeight, top);
  }, [focus, renaming.value]);

  return (
    <div
      ref={tree}
      class="outliner"
      role="tree"
      tabIndex={0}
      aria-label="Scene"
      aria-multiselectable
      aria-activedescendant={active && `row-${active.id}`}
      onKeyDown={press}
      onContextMenu={openMenu}
    >
      <div class="rows" style={{ height: total * ROW_HEIGHT }}>
        {rows.map((row, index) => (
          <OutlinerRow key={row.id} row={row} index={offset + index} focused={row === active} />
        ))}
      </div>
      {total <= 1 && rows[0]?.open !== false && canEdit.value && (
        <p class="hint">Add a shape or a light with +, or drop a model on the viewport.</p>
      )}
    </div>
  );
}

export function OutlinerTools() {
  const { anchor, close, button } = useOpener("menu");
  return (
    <>
      <IconButton icon={Plus} label="Add an entity" disabled={!canEdit.value} {...button} />
      {anchor && <Menu label="Add" anchor={anchor} groups={presets} onClose={close} />}
    </>
  );
}
