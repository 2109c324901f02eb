import { Folder } from "lucide-preact";
import { humanize } from "../../lib/words";
import { renameItem } from "../../state/assetEdits";
import { folderOf, items, renamingItem, select, selection, subjects, type Item } from "../../state/assets";
import { dropFolder } from "../../state/overlays";
import { NameInput } from "../../widgets/NameInput";
import { KIND_ICONS, Thumbnail } from "../../widgets/Thumbnail";
import { carry, receivingInto } from "./carry";
import { activate, selectRange, toggle } from "./choosing";
import { TILE_HEIGHT } from "./useGridWindow";

export const tileId = (index: number) => `asset-tile-${index}`;

function tipOf(item: Item): string {
  if (!item.asset) return `Assets/${folderOf(item)}`;
  return item.asset.here ? item.asset.path : `${item.asset.path}\nOn its way from a teammate.`;
}

/** Lets a name wrap after an underscore, as it does after a space or a hyphen. */
function breakable(name: string) {
  return name.split("_").map((part, index) => (index === 0 ? part : ["_", <wbr key="break" />, part]));
}

interface Props {
  item: Item;
  index: number;
  columns: number;
  selected: boolean;
}

export function ItemTile({ item, index, columns, selected }: Props) {
  const { key, name, asset } = item;
  const Kind = asset && KIND_ICONS[asset.kind];

  function press(event: PointerEvent) {
    const list = (event.currentTarget as HTMLElement).closest<HTMLElement>("[role=listbox]")!;
    // First, so that a half-typed field is applied before the selection changes.
    // The press itself then focuses the list, without the ring that a scripted focus can bring.
    const { activeElement } = document;
    if (activeElement !== list && activeElement instanceof HTMLElement) activeElement.blur();
    if (event.button !== 0) return;
    if (event.shiftKey) selectRange(index);
    else if (event.ctrlKey || event.metaKey) toggle(item);
    // Selecting waits for the release, because a drag may be heading for a field of what the inspector shows now.
    else carry(event, list, selected ? subjects.value : [item], () => select([key]));
  }

  return (
    <div
      id={tileId(index)}
      class="tile"
      role="option"
      aria-label={name}
      aria-description={asset ? humanize(asset.kind) : "Folder"}
      aria-selected={selected}
      aria-busy={asset?.here === false}
      aria-posinset={index + 1}
      aria-setsize={items.value.length}
      data-focused={selection.value.at(-1) === key}
      data-tip={tipOf(item)}
      data-files-over={!asset && dropFolder.value === folderOf(item)}
      style={{
        top: Math.floor(index / columns) * TILE_HEIGHT,
        left: `${((index % columns) / columns) * 100}%`,
        width: `${100 / columns}%`,
        height: TILE_HEIGHT,
      }}
      {...(asset ? {} : receivingInto(folderOf(item)))}
      onPointerDown={press}
      onDblClick={(event) => !event.shiftKey && !event.ctrlKey && !event.metaKey && activate(item)}
    >
      <span class="tile-picture">
        {asset ? <Thumbnail asset={asset} /> : <Folder />}
        {Kind && <Kind class="tile-kind" />}
      </span>
      {renamingItem.value === key ? (
        <NameInput renaming={renamingItem} subject={key} name={name} onRename={(typed) => renameItem(item, typed)} />
      ) : (
        <span class="tile-name">{breakable(name)}</span>
      )}
    </div>
  );
}
