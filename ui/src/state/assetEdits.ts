import { signal } from "@preact/signals";
import type { AssetId, AssetReport, JsonValue, Step } from "../api/generated";
import { childOf, isWithin } from "../lib/folders";
import { counted, freeName, humanize } from "../lib/words";
import { assetsOf, folderKey, folderOf, folders, itemsIn, keptFolders, select, selection, type Item } from "./assets";
import { apply, applyAt } from "./edits";
import { callHere, here } from "./place";
import { assets } from "./project";
import { notify } from "./toasts";

export type Fields = Record<string, JsonValue>;

/** A field that was just edited. One that was reset has no value. */
interface Expected {
  asset: AssetId;
  component: string;
  field: string;
  value?: JsonValue;
}

/** They count until Rust's next word, so that no field flicks back and a quick copy has them. */
export const expectedFields = signal<Expected[]>([]);

function afterEdits(fields: Fields, asset: AssetId, component: string): Fields {
  const values = new Map(Object.entries(fields));
  for (const edit of expectedFields.value.filter((it) => it.asset === asset && it.component === component)) {
    if (edit.value === undefined) values.delete(edit.field);
    else values.set(edit.field, edit.value);
  }
  return Object.fromEntries(values);
}

export const expectedOf = (asset: AssetId, component: string) => afterEdits({}, asset, component);

/** The fields that someone has set, counting the edits that were just sent. */
export function explicitOf({ id, components, explicit }: AssetReport, component: string): Fields {
  const fields = Object.entries(components[component] ?? {});
  const set = fields.filter(([field]) => explicit.includes(`${component}.${field}`));
  return afterEdits(Object.fromEntries(set), id, component);
}

export function setAssetField({ id: asset, name }: AssetReport, component: string, field: string, value: JsonValue) {
  const label = `Set ${humanize(field).toLowerCase()} of ${name}`;
  if (!apply(label, { op: "asset", action: "set", asset, component, data: { [field]: value } })) return;
  expectedFields.value = [...expectedFields.value, { asset, component, field, value }];
}

export function resetAssetField(label: string, asset: AssetId, component: string, field: string) {
  if (!apply(label, { op: "asset", action: "clear", asset, component, fields: [field] })) return;
  expectedFields.value = [...expectedFields.value, { asset, component, field }];
}

export function describeItems(items: Item[]): string {
  return items.length === 1 ? items[0]!.name : counted(items.length, "item");
}

export async function addMaterial(folder: string, wanted = "Material", data: Fields = {}) {
  const known = new Set(assets.value.map(({ id }) => id));
  const name = freeName(
    wanted,
    assets.value.map(({ name }) => name),
  );
  await applyAt(here(), `Add material ${name}`, { op: "asset", action: "addMaterial", name, folder, data });
  const { assets: now } = await callHere("assets", {});
  return now.find((asset) => !known.has(asset.id) && asset.name === name);
}

export function addFolder(parent: string): string {
  const folder = childOf(
    parent,
    freeName(
      "New folder",
      itemsIn(parent).map(({ name }) => name),
    ),
  );
  keptFolders.value = [...keptFolders.value, folder];
  return folder;
}

/** Keeps the folders that `items` are leaving, which may now be empty, and forgets those that go with them. */
export function leaveFoldersOf(items: Item[]) {
  const going = items.filter(({ asset }) => !asset).map(folderOf);
  const kept = new Set([...keptFolders.value, ...items.map(({ parent }) => parent)]);
  keptFolders.value = [...kept].filter((folder) => !going.some((it) => isWithin(folder, it)));
}

/** Gives each of `items` a new folder: for a folder, that is its own new path. */
function relocate(label: string, items: Item[], destination: (item: Item) => string): boolean {
  const ops: Step[] = [];
  const empty: string[] = [];
  for (const item of items) {
    const from = item.asset ? item.parent : folderOf(item);
    const moved = (folder: string) => destination(item) + folder.slice(from.length);
    const held = assetsOf([item]);
    ops.push(
      ...held.map(({ id, folder }): Step => ({ op: "asset", action: "move", asset: id, folder: moved(folder) })),
    );
    if (item.asset) continue;
    const isEmpty = (folder: string) => !held.some((asset) => isWithin(asset.folder, folder));
    empty.push(...folders.value.filter((folder) => isWithin(folder, from) && isEmpty(folder)).map(moved));
  }
  if (ops.length > 0 && !apply(label, ...ops)) return false;
  leaveFoldersOf(items);
  keptFolders.value = [...keptFolders.value, ...empty];
  return true;
}

/** Says so if `parent` has a folder of that name besides `item`: two folders are never merged by accident. */
function isFolderTaken(parent: string, name: string, item: Item): boolean {
  const clashes = (other: Item) =>
    !other.asset && other.key !== item.key && other.name.toLowerCase() === name.toLowerCase();
  const taken = itemsIn(parent).some(clashes);
  if (taken) notify("error", `There is a folder called “${name}” there already. Nothing was changed.`);
  return taken;
}

export function canMove(items: Item[], folder: string): boolean {
  const intoItself = items.some((item) => !item.asset && isWithin(folder, folderOf(item)));
  return !intoItself && items.some(({ parent }) => parent !== folder);
}

export function moveItems(items: Item[], folder: string) {
  const chosenFolders = items.filter(({ asset }) => !asset).map(folderOf);
  const moving = items.filter(({ parent }) => parent !== folder && !chosenFolders.some((it) => isWithin(parent, it)));
  if (moving.some((item) => !item.asset && isFolderTaken(folder, item.name, item))) return;
  relocate(`Move ${describeItems(moving)}`, moving, ({ asset, name }) => (asset ? folder : childOf(folder, name)));
}

export function renameItem(item: Item, name: string) {
  if (item.asset) {
    apply(`Rename ${item.name}`, { op: "asset", action: "rename", asset: item.asset.id, name });
  } else if (/^\.|\.$|[/\\:*?"<>|]/.test(name)) {
    notify("error", `A folder's name cannot begin or end with a dot, or have any of / \\ : * ? " < > |`);
  } else if (!isFolderTaken(item.parent, name, item)) {
    const path = childOf(item.parent, name);
    const renamed = relocate(`Rename folder ${item.name}`, [item], () => path);
    if (renamed && selection.value.includes(item.key)) select([folderKey(path)]);
  }
}
