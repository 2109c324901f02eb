import { FolderOpen, FolderSearch } from "lucide-preact";
import { perform, type Action } from "../../actions/action";
import * as asset from "../../actions/asset";
import { parentOf, TOP } from "../../lib/folders";
import {
  folderKey,
  folderOf,
  goToFolder,
  isFiltering,
  items,
  openFolder,
  select,
  selection,
  type Item,
} from "../../state/assets";

export const ADDITIONS = [asset.newMaterial, asset.newFolder, asset.importHere, asset.importFolder];
export const FOLDER_MENU = [ADDITIONS, [asset.collect]];

/** Selects from the anchor to the item at `index`. */
export function selectRange(index: number) {
  const keys = items.value.map(({ key }) => key);
  const found = keys.indexOf(selection.value[0] ?? "");
  const anchor = found < 0 ? index : found;
  select(anchor <= index ? keys.slice(anchor, index + 1) : keys.slice(index, anchor + 1).reverse());
}

export function toggle({ key }: Item) {
  const others = selection.value.filter((other) => other !== key);
  select(others.length < selection.value.length ? others : [...others, key]);
}

/** What a double click or Enter does. A material or an image has opened already, in the inspector. */
export function activate(item: Item) {
  if (!item.asset) goToFolder(folderOf(item));
  else if (item.asset.kind === "model") perform(asset.use);
}

export function goUp() {
  const left = openFolder.value;
  if (left === TOP || isFiltering.value) return;
  goToFolder(parentOf(left));
  select([folderKey(left)]);
}

export function itemMenu(item: Item): Action[][] {
  const open: Action = { label: "Open", icon: FolderOpen, run: () => activate(item) };
  const showInFolder: Action = {
    label: "Show in its folder",
    icon: FolderSearch,
    run() {
      goToFolder(item.parent);
      select([item.key]);
    },
  };
  const own = item.asset ? [asset.use, item.asset.kind === "material" ? asset.duplicate : asset.replace] : [open];
  return [isFiltering.value ? [...own, showInFolder] : own, [asset.rename, asset.move], [asset.remove]];
}
