import { FolderUp, Plus, Upload } from "lucide-preact";
import { isEnabled } from "../../actions/action";
import { importFolder, importHere, newMaterial } from "../../actions/asset";
import { folderName, TOP } from "../../lib/folders";
import { filter, isFiltering, items, NO_FILTER, openFolder } from "../../state/assets";
import { dropFolder } from "../../state/overlays";
import { canEdit } from "../../state/project";
import { Button, IconButton, performing } from "../../widgets/Button";
import { Menu } from "../../widgets/Menu";
import { KIND_ICONS } from "../../widgets/Thumbnail";
import { useOpener } from "../../widgets/useOpener";
import { Bar } from "./Bar";
import { ADDITIONS } from "./choosing";
import { Grid } from "./Grid";

function Nothing() {
  const { query, kind } = filter.value;
  if (isFiltering.value) {
    return (
      <div class="empty">
        <p>{query.trim() ? `No ${kind ?? "asset"} matches “${query.trim()}”.` : `This project has no ${kind}s.`}</p>
        <Button onClick={() => (filter.value = NO_FILTER)}>Show everything</Button>
      </div>
    );
  }
  const atTop = openFolder.value === TOP;
  if (!canEdit.value) return <p class="empty">{atTop ? "No assets yet." : "This folder is empty."}</p>;
  return (
    <div class="empty">
      <p>
        {atTop
          ? "No assets yet. Drop models (glTF, USD, FBX, OBJ, .blend), images, sounds or fonts here."
          : "This folder is empty. Drop files here: it becomes part of the project once it holds an asset."}
      </p>
      <div class="inline">
        <Button icon={Upload} {...performing(importHere)}>
          {importHere.label}
        </Button>
        {isEnabled(importFolder) && (
          <Button icon={FolderUp} {...performing(importFolder)}>
            {importFolder.label}
          </Button>
        )}
        <Button icon={KIND_ICONS.material} {...performing(newMaterial)}>
          {newMaterial.label}
        </Button>
      </div>
    </div>
  );
}

function DropHint() {
  if (dropFolder.value !== openFolder.value) return null;
  return (
    <div class="drop-hint">
      <span>Drop to import into {folderName(openFolder.value)}</span>
    </div>
  );
}

export function Assets() {
  return (
    <div class="asset-browser" data-folder={openFolder.value}>
      <Bar />
      <Grid />
      {items.value.length === 0 && <Nothing />}
      <DropHint />
    </div>
  );
}

export function AssetTools() {
  const { anchor, close, button } = useOpener("menu");
  return (
    <>
      <IconButton icon={Plus} label="Add an asset" disabled={!canEdit.value} {...button} />
      {anchor && <Menu label="Add an asset" anchor={anchor} groups={[ADDITIONS]} onClose={close} />}
      <IconButton icon={Upload} label="Import into this folder" {...performing(importHere)} />
    </>
  );
}
