import { batch, computed, signal } from "@preact/signals";
import type { AssetId, AssetKind, AssetReport, ComponentSchema } from "../api/generated";
import { folderName, isWithin, lineage, parentOf, TOP } from "../lib/folders";
import { matches } from "../lib/words";
import { showPanel } from "./layout";
import { assets } from "./project";

/** A tile of the asset browser. */
export interface Item {
  /** An asset's id, or a folder's path after a slash. */
  key: string;
  name: string;
  /** The folder that it is in. */
  parent: string;
  /** Null for a folder. */
  asset: AssetReport | null;
}

const collator = new Intl.Collator("en", { numeric: true });

export const assetSchema = signal<ComponentSchema[]>([]);
export const assetById = computed(() => new Map(assets.value.map((asset) => [asset.id, asset])));
export const sortedAssets = computed(() => [...assets.value].sort((a, b) => collator.compare(a.name, b.name)));

/** A project knows a folder only by the assets in it, so the page remembers those that were made or emptied here. */
export const keptFolders = signal<string[]>([]);
export const folders = computed(() => {
  const known = new Set([TOP, ...keptFolders.value, ...assets.value.map(({ folder }) => folder)]);
  return [...new Set([...known].flatMap(lineage))].sort((a, b) => collator.compare(a, b));
});

const wantedFolder = signal(TOP);
/** If the folder goes, as when a teammate renames it, this is the nearest one above. */
export const openFolder = computed(
  () => lineage(wantedFolder.value).findLast((folder) => folders.value.includes(folder)) ?? TOP,
);

export const NO_FILTER: { query: string; kind: AssetKind | null } = { query: "", kind: null };
export const filter = signal(NO_FILTER);
/** A search or a kind shows assets from every folder. */
export const isFiltering = computed(() => filter.value.query.trim() !== "" || filter.value.kind !== null);

export const folderKey = (folder: string) => `/${folder}`;
export const folderOf = (item: Item) => item.key.slice(1);

export function assetItem(asset: AssetReport): Item {
  return { key: asset.id, name: asset.name, parent: asset.folder, asset };
}

function folderItem(folder: string): Item {
  return { key: folderKey(folder), name: folderName(folder), parent: parentOf(folder), asset: null };
}

const everything = computed(() => [
  ...folders.value.filter((folder) => folder !== TOP).map(folderItem),
  ...sortedAssets.value.map(assetItem),
]);

export const itemsIn = (folder: string) => everything.value.filter(({ parent }) => parent === folder);

/** What the browser shows, folders first. */
export const items = computed(() => {
  if (!isFiltering.value) return itemsIn(openFolder.value);
  const { query, kind } = filter.value;
  return everything.value.filter(
    ({ name, asset }) =>
      (kind === null || asset?.kind === kind) && matches(asset?.path.slice("Assets/".length) ?? name, query),
  );
});

/** The assets among `chosen`, and those in its folders. */
export function assetsOf(chosen: Item[]): AssetReport[] {
  const keys = new Set(chosen.map(({ key }) => key));
  const within = chosen.filter(({ asset }) => !asset).map(folderOf);
  return sortedAssets.value.filter(({ id, folder }) => keys.has(id) || within.some((it) => isWithin(folder, it)));
}

/** Keys. The first anchors a range, and the last has the keyboard. */
export const selection = signal<string[]>([]);
export const renamingItem = signal<string | null>(null);

/** It outlasts the selection, so that one can go to another folder for an image to drag onto a material. */
const inspectedId = signal<AssetId | null>(null);
export const inspectedAsset = computed(() => assetById.value.get(inspectedId.value ?? ""));

/** What the Asset menu acts on. */
export const subjects = computed(() => {
  const keys = new Set(selection.value);
  const selected = items.value.filter(({ key }) => keys.has(key));
  return selected.length === 0 && inspectedAsset.value ? [assetItem(inspectedAsset.value)] : selected;
});

export function select(keys: string[]) {
  const last = keys.at(-1);
  batch(() => {
    selection.value = keys;
    if (last === undefined || last.startsWith("/")) return;
    inspectedId.value = last;
    showPanel("right", "inspector");
  });
}

export function goToFolder(folder: string) {
  batch(() => {
    wantedFolder.value = folder;
    filter.value = NO_FILTER;
    selection.value = [];
  });
}

/** Selects something in the browser, going to its folder unless it shows already. */
export function reveal({ key, parent }: Pick<Item, "key" | "parent">) {
  batch(() => {
    if (!items.value.some((item) => item.key === key)) goToFolder(parent);
    select([key]);
    showPanel("bottom", "assets");
  });
}

/** Gives the inspector and the shortcuts back to the selected entities. */
export function leaveAssets() {
  batch(() => {
    selection.value = [];
    inspectedId.value = null;
  });
}

/** The sound that is being played for its own sake. */
export const auditioned = signal<string | null>(null);
