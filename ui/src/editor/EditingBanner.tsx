import { Component, Layers2, X } from "lucide-preact";
import { targets } from "../actions/layer";
import { back } from "../actions/prefab";
import { editIn, editTarget, layerTitle, rootLayer } from "../state/layers";
import { canEdit, layers, lens, openPrefab } from "../state/project";
import { Button, IconButton, performing } from "../widgets/Button";
import { MenuButton } from "../widgets/Picker";

function TargetPicker() {
  const target = editTarget.value;
  if (!target || layers.value.length < 2 || lens.value) return null;
  return <MenuButton label="Edit target" shown={target.root ? "Shared" : layerTitle(target)} choices={targets()} />;
}

/** Says where edits go, whenever that is not a scene's root layer. */
export function EditingBanner() {
  const [prefab, root] = [openPrefab.value, rootLayer.value];
  if (prefab) {
    return (
      <div class="banner" role="status" aria-label="Open prefab">
        <Component />
        <strong class="clip">
          {canEdit.value ? "Editing prefab" : "Prefab"} {prefab.name}
        </strong>
        <TargetPicker />
        <Button primary icon={back.icon} {...performing(back)}>
          <span class="clip">{back.label}</span>
        </Button>
      </div>
    );
  }
  if (!root || root.target || !canEdit.value) return null;
  return (
    <div class="banner" role="status" aria-label="Edit target">
      <Layers2 />
      <strong class="clip">Editing in layer</strong>
      <TargetPicker />
      <IconButton icon={X} label="Edit in the root layer" onClick={() => editIn(root.id)} />
    </div>
  );
}
