import { signal } from "@preact/signals";
import {
  BrushCleaning,
  CopyPlus,
  FileUp,
  Folder,
  FolderInput,
  FolderPlus,
  FolderUp,
  LayoutGrid,
  Palette as MaterialIcon,
  Pencil,
  Search,
  SquarePlus,
  Trash2,
  Upload,
} from "lucide-preact";
import type { AssetReport } from "../api/generated";
import { send } from "../api/view";
import { CollectDialog } from "../dialogs/CollectDialog";
import { DeleteAssetsDialog } from "../dialogs/DeleteAssetsDialog";
import { Palette } from "../dialogs/Palette";
import { folderName, lineage } from "../lib/folders";
import { addFolder, addMaterial, canMove, explicitOf, leaveFoldersOf, moveItems } from "../state/assetEdits";
import {
  assetItem,
  assetsOf,
  folderKey,
  folders,
  openFolder,
  renamingItem,
  reveal,
  subjects,
  type Item,
} from "../state/assets";
import { chooseAndImport } from "../state/importing";
import { showPanel } from "../state/layout";
import { openDialog } from "../state/overlays";
import { canEdit, inspected, isEditor } from "../state/project";
import type { Action } from "./action";

/** Set until the browser's search field has taken the focus. */
export const wantsSearch = signal(false);

const editable = () => canEdit.value;
const onlySubject = () => (subjects.value.length === 1 ? subjects.value[0] : undefined);
const onlyAsset = () => onlySubject()?.asset ?? undefined;

export const isPanorama = ({ path }: AssetReport) => path.toLowerCase().endsWith(".hdr");

function beginRenaming(item: Pick<Item, "key" | "parent"> | undefined) {
  if (!item) return;
  reveal(item);
  renamingItem.value = item.key;
}

export const show: Action = { label: "Show assets", icon: LayoutGrid, run: () => showPanel("bottom", "assets") };

export const find: Action = {
  label: "Find an asset",
  icon: Search,
  shortcut: "Ctrl+Shift+F",
  whileTyping: true,
  run() {
    showPanel("bottom", "assets");
    wantsSearch.value = true;
  },
};

export const importHere: Action = {
  label: "Import assets…",
  longLabel: "Import assets (models, images, sounds and fonts) without placing them…",
  icon: Upload,
  enabled: editable,
  run() {
    showPanel("bottom", "assets");
    return chooseAndImport({ folder: openFolder.value, place: false });
  },
};

export const importFolder: Action = {
  label: "Import a folder…",
  longLabel: "Import a folder of models, with their textures…",
  icon: FolderUp,
  enabled: editable,
  run() {
    showPanel("bottom", "assets");
    return chooseAndImport({ folder: openFolder.value, place: false }, "folder");
  },
};

export const newMaterial: Action = {
  label: "New material",
  icon: MaterialIcon,
  enabled: editable,
  run: () => addMaterial(openFolder.value).then((added) => beginRenaming(added && assetItem(added))),
};

export const newFolder: Action = {
  label: "New folder",
  longLabel: "New asset folder",
  icon: FolderPlus,
  enabled: editable,
  run: () => beginRenaming({ key: folderKey(addFolder(openFolder.value)), parent: openFolder.value }),
};

const isPlaced = ({ kind }: AssetReport) => kind === "model" || kind === "sound";

export function labelOfUse(asset: AssetReport | undefined): string {
  if (!asset || isPlaced(asset)) return "Place in the viewport";
  return isPanorama(asset) ? "Use as the sky" : "Apply to the selection";
}

export const use: Action = {
  get label() {
    return labelOfUse(onlyAsset());
  },
  icon: SquarePlus,
  enabled() {
    const asset = onlyAsset();
    if (!asset || !canEdit.value) return false;
    return isPlaced(asset) || isPanorama(asset) || inspected.value.count > 0;
  },
  run() {
    const asset = onlyAsset();
    if (asset) send({ type: "place", what: { asset: asset.id }, at: null });
  },
};

export const replace: Action = {
  label: "Replace with another file…",
  longLabel: "Replace the asset with another file…",
  icon: FileUp,
  enabled: () => canEdit.value && (onlyAsset()?.kind ?? "material") !== "material",
  run() {
    const asset = onlyAsset();
    return asset && chooseAndImport({ folder: asset.folder, place: false, replace: asset.id });
  },
};

export const rename: Action = {
  label: "Rename",
  longLabel: "Rename the asset or folder",
  icon: Pencil,
  shortcut: "F2",
  enabled: () => canEdit.value && onlySubject() !== undefined,
  run: () => beginRenaming(onlySubject()),
};

export const duplicate: Action = {
  label: "Duplicate material",
  icon: CopyPlus,
  shortcut: "Ctrl+D",
  enabled: () => canEdit.value && onlyAsset()?.kind === "material",
  async run() {
    const original = onlyAsset();
    if (!original) return;
    const copy = await addMaterial(original.folder, `${original.name} copy`, explicitOf(original, "Material"));
    beginRenaming(copy && assetItem(copy));
  },
};

const destinations = () => folders.value.filter((folder) => canMove(subjects.value, folder));

export const move: Action = {
  label: "Move to a folder…",
  longLabel: "Move the assets to a folder…",
  icon: FolderInput,
  enabled: () => canEdit.value && subjects.value.length > 0 && destinations().length > 0,
  run() {
    const items = subjects.value;
    const choices = destinations().map((folder) => ({
      label: lineage(folder).map(folderName).join(" / "),
      icon: Folder,
      run: () => moveItems(items, folder),
    }));
    openDialog(<Palette noun="folder" actions={choices} />);
  },
};

export const remove: Action = {
  label: "Delete…",
  longLabel: "Delete the assets…",
  icon: Trash2,
  shortcut: "Delete",
  enabled: () => canEdit.value && subjects.value.length > 0,
  run() {
    if (assetsOf(subjects.value).length === 0) leaveFoldersOf(subjects.value);
    else openDialog(<DeleteAssetsDialog items={subjects.value} />);
  },
};

export const collect: Action = {
  label: "Collect unused originals…",
  icon: BrushCleaning,
  enabled: () => isEditor.value,
  run: () => openDialog(<CollectDialog />),
};
