import { Package, Upload } from "lucide-preact";
import { importModel } from "../../actions/file";
import type { AssetReport } from "../../api/generated";
import { send } from "../../api/view";
import { assets, canEdit } from "../../state/project";
import { Button, IconButton, performing, Spinner } from "../../widgets/Button";
import { Tile } from "./Tile";

function Asset({ id, name, path, here }: AssetReport) {
  return (
    <Tile
      name={name}
      tip={`${path}\n${here ? "Drag into the viewport, or double-click, to place it." : "On its way from a teammate."}`}
      disabled={!canEdit.value}
      place={(at) => send({ type: "place", asset: id, at })}
    >
      {here ? <Package /> : <Spinner />}
    </Tile>
  );
}

export function Assets() {
  if (assets.value.length === 0) {
    return (
      <div class="empty">
        <p>No models yet. Drop a glTF, USD, FBX or OBJ file on the viewport.</p>
        <Button icon={Upload} {...performing(importModel)}>
          {importModel.label}
        </Button>
      </div>
    );
  }
  return (
    <ul class="assets" aria-label="Assets">
      {assets.value.map((asset) => (
        <li key={asset.id}>
          <Asset {...asset} />
        </li>
      ))}
    </ul>
  );
}

export function AssetTools() {
  return <IconButton icon={Upload} label="Import a model" {...performing(importModel)} />;
}
