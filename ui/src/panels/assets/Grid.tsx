import { useLayoutEffect, useRef } from "preact/hooks";
import { perform } from "../../actions/action";
import { find } from "../../actions/asset";
import { clamp } from "../../lib/numbers";
import { filter, items, openFolder, renamingItem, select, selection } from "../../state/assets";
import { contextMenu } from "../../state/overlays";
import { activate, FOLDER_MENU, goUp, itemMenu, selectRange } from "./choosing";
import { ItemTile, tileId } from "./ItemTile";
import { TILE_HEIGHT, useGridWindow } from "./useGridWindow";

export function Grid() {
  const list = useRef<HTMLDivElement>(null);
  const { columns, rows, start, end } = useGridWindow(list);
  const all = items.value;
  const selected = new Set(selection.value);
  const focus = all.findIndex(({ key }) => key === selection.value.at(-1));
  const focused = all[focus];

  useLayoutEffect(() => void (list.current!.scrollTop = 0), [openFolder.value, filter.value]);
  useLayoutEffect(() => {
    const element = list.current!;
    const top = Math.floor(focus / columns) * TILE_HEIGHT;
    if (focused) element.scrollTop = clamp(element.scrollTop, top + TILE_HEIGHT - element.clientHeight, top);
  }, [focus, focused?.key, columns, renamingItem.value]);

  function step(by: number, extend: boolean) {
    const index = clamp(focused || !Number.isFinite(by) ? focus + by : 0, 0, all.length - 1);
    const item = all[index];
    if (item && extend) selectRange(index);
    else if (item) select([item.key]);
  }

  function press(event: KeyboardEvent) {
    if (event.target !== event.currentTarget) return;
    const { key } = event;
    const command = event.ctrlKey || event.metaKey;
    const steps: Record<string, number> = {
      ArrowLeft: -1,
      ArrowRight: 1,
      ArrowUp: -columns,
      ArrowDown: columns,
      PageUp: -columns * rows,
      PageDown: columns * rows,
      Home: -Infinity,
      End: Infinity,
    };
    const by = steps[key];
    if (key === "Backspace" || (key === "ArrowUp" && event.altKey)) goUp();
    else if (by !== undefined) step(by, event.shiftKey);
    else if (key === "Enter" && focused) activate(focused);
    else if (command && key === "a") select(all.map((item) => item.key));
    else if (command && key === "f") perform(find);
    // With no tile selected, Delete would reach something that is out of sight.
    else if (key !== "Delete" || focused) return;
    event.preventDefault();
  }

  function openMenu(event: MouseEvent) {
    event.preventDefault();
    const byKeyboard = event.button !== 2;
    const tile = byKeyboard
      ? document.getElementById(tileId(focus))
      : (event.target as Element).closest("[role=option]");
    const item = all[Number(tile?.getAttribute("aria-posinset")) - 1];
    const anchor = byKeyboard && tile ? tile.getBoundingClientRect() : new DOMRect(event.clientX, event.clientY);
    if (item && !selected.has(item.key)) select([item.key]);
    contextMenu.value = { label: item?.name ?? "Assets", anchor, groups: item ? itemMenu(item) : FOLDER_MENU };
  }

  return (
    <div
      ref={list}
      id="asset-grid"
      class="asset-grid"
      role="listbox"
      tabIndex={0}
      aria-label="Assets"
      aria-multiselectable
      aria-activedescendant={focused && tileId(focus)}
      onKeyDown={press}
      onContextMenu={openMenu}
      onPointerDown={({ target }) => (target as Element).matches(".tiles") && select([])}
    >
      <div class="tiles" style={{ height: Math.ceil(all.length / columns) * TILE_HEIGHT }}>
        {all.slice(start, end).map((item, offset) => (
          <ItemTile
            key={item.key}
            item={item}
            index={start + offset}
            columns={columns}
            selected={selected.has(item.key)}
          />
        ))}
      </div>
    </div>
  );
}
