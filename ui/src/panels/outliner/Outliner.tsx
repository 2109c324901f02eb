import { Plus, Search, X } from "lucide-preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { perform } from "../../actions/action";
import { presets } from "../../actions/add";
import * as edit from "../../actions/edit";
import { contextMenus } from "../../actions/registry";
import { send } from "../../api/view";
import { clamp } from "../../lib/numbers";
import { leaveAssets } from "../../state/assets";
import { contextMenu } from "../../state/overlays";
import { canEdit, outline } from "../../state/project";
import { search, setSearch, wantsSearch } from "../../state/search";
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

function press(event: KeyboardEvent) {
  if (event.target !== event.currentTarget || event.ctrlKey || event.metaKey) return;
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
    ? { label: "Entity", anchor, groups: contextMenus.entity(row.instance || row.part) }
    : { label: "Scene", anchor, groups: contextMenus.nothing };
}

function SearchField() {
  const input = useRef<HTMLInputElement>(null);

  useLayoutEffect(() => {
    if (!wantsSearch.value) return;
    wantsSearch.value = false;
    // The menu or palette that asked hands its focus back in this same render.
    queueMicrotask(() => (input.current?.focus(), input.current?.select()));
  }, [wantsSearch.value]);

  function press(event: KeyboardEvent) {
    if (event.key === "Escape") setSearch("");
    else if (event.key === "Enter") perform(edit.selectAll);
    else if (event.key === "ArrowDown") send({ type: "step", direction: "down" });
    else return;
    event.preventDefault();
    document.querySelector<HTMLElement>(".outliner")?.focus();
  }

  return (
    <div class="field search outliner-search">
      <Search />
      <input
        ref={input}
        aria-label="Find an entity"
        placeholder="Name or component"
        spellcheck={false}
        value={search.value}
        onInput={(event) => setSearch(event.currentTarget.value)}
        onKeyDown={press}
      />
      {search.value && <IconButton icon={X} label="Clear the search" onClick={() => setSearch("")} />}
    </div>
  );
}

export function Outliner() {
  const { total, rows } = outline.value;
  const isBare = total <= 1 && rows[0]?.open !== false && canEdit.value;
  return (
    <>
      <SearchField />
      {search.value.trim() !== "" && total === 0 && (
        <p class="hint outliner-hint">Nothing has that name or component.</p>
      )}
      <Tree />
      {!search.value && isBare && (
        <p class="hint outliner-hint">Add a shape or a light with +, or drop a model on the viewport.</p>
      )}
    </>
  );
}

function Tree() {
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
