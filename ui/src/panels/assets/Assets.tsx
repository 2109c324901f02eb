import { Package, Upload } from "lucide-preact";
import { importModel } from "../../actions/file";
import type { AssetReport } from "../../api/generated";
import { send } from "../../api/view";
import { followDrag } from "../../lib/drag";
import { carried } from "../../state/overlays";
import { assets, canEdit } from "../../state/project";
import { dropHint, viewportPixel } from "../../state/viewport";
import { Button, IconButton, performing, Spinner } from "../../widgets/Button";

function Asset({ id, name, path, here }: AssetReport) {
  const place = (at: [number, number] | null) => send({ type: "place", asset: id, at });

  function putDown() {
    carried.value = null;
    dropHint.value = null;
  }

  function drag(press: PointerEvent) {
    if (press.button !== 0 || !canEdit.value) return;
    followDrag(press, {
      cursor: "grabbing",
      move({ clientX: x, clientY: y }) {
        carried.value = { label: name, x, y };
        dropHint.value = viewportPixel(x, y) && "Drop to place";
      },
      drop(event) {
        putDown();
        const at = viewportPixel(event.clientX, event.clientY);
        if (at) place(at);
      },
      cancel: putDown,
    });
  }

  return (
    <button
      type="button"
      class="asset"
      disabled={!canEdit.value}
      data-tip={`${path}\n${here ? "Drag into the viewport, or double-click, to place it." : "On its way from a teammate."}`}
      onPointerDown={drag}
      onDblClick={() => place(null)}
      // A click without a count comes from the keyboard.
      onClick={(event) => event.detail === 0 && place(null)}
      // Here Delete would seem to be about the asset, and not the selected entities.
      onKeyDown={(event) => event.key === "Delete" && event.preventDefault()}
    >
      <span class="asset-picture">{here ? <Package /> : <Spinner />}</span>
      <span class="clip">{name}</span>
    </button>
  );
}

export function Assets() {
  if (assets.value.length === 0) {
    return (
      <div class="empty">
        <p>No models yet. Drop a .glb, or a .gltf with its files, on the viewport.</p>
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
