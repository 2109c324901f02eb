import {
  ArrowDown,
  ArrowDownToLine,
  ArrowUp,
  Eraser,
  Eye,
  EyeOff,
  FileCode,
  Layers,
  Pencil,
  PenLine,
  Plus,
  Trash2,
} from "lucide-preact";
import type { LayerOp, LayerReport } from "../api/generated";
import { Palette } from "../dialogs/Palette";
import { TextDialog } from "../dialogs/TextDialog";
import { apply, applyAt } from "../state/edits";
import { editIn, editTarget, layerTitle, rootLayer, sublayers } from "../state/layers";
import { showPanel } from "../state/layout";
import { openDialog } from "../state/overlays";
import { here } from "../state/place";
import { canEdit, connected, layers, lens, openPrefab } from "../state/project";
import { showSource } from "../state/source";
import type { Action } from "./action";

/** A variant is also how one looks at it, so someone who cannot edit may choose it. */
export function canTarget(layer: LayerReport): boolean {
  return !layer.muted && (openPrefab.value ? connected.value && lens.value === null : canEdit.value);
}

export function targets(): Action[] {
  return layers.value.map((layer) => {
    const root = openPrefab.value ? "Shared by all variants" : `${layer.name} (root layer)`;
    return {
      label: layer.root ? root : layerTitle(layer),
      longLabel: layer.root ? "Edit in the root layer" : `Edit in ${layerTitle(layer)}`,
      checked: () => layer.target,
      enabled: () => canTarget(layer),
      run: () => editIn(layer.id),
    };
  });
}

function change(label: string, layer: LayerReport, op: Omit<LayerOp, "name">) {
  apply(label, { op: "layer", name: layer.id, ...op });
}

export function moveLayer(layer: LayerReport, index: number) {
  change(`Reorder layer ${layer.name}`, layer, { action: "move", index });
}

function askToRename({ id, name }: LayerReport) {
  const target = here();
  openDialog(
    <TextDialog
      title={`Rename ${name}`}
      label="Layer name"
      help="This is also the name of its file in Scenes/Layers."
      verb="Rename"
      initial={name}
      onSubmit={(to) => applyAt(target, `Rename layer ${name}`, { op: "layer", action: "rename", name: id, to })}
    />,
  );
}

/** What can be done to the layer that `subject` gives when asked. */
export function layerActions(subject: () => LayerReport | undefined) {
  const index = () => sublayers.value.findIndex(({ id }) => id === subject()?.id);
  const isSublayer = () => canEdit.value && index() >= 0;
  const below = () => (index() < 0 ? undefined : (sublayers.value[index() + 1] ?? rootLayer.value));
  const on = (run: (layer: LayerReport) => void) => () => {
    const layer = subject();
    if (layer) run(layer);
  };
  return {
    rename: { label: "Rename layer…", icon: Pencil, enabled: isSublayer, run: on(askToRename) },
    mute: {
      get label() {
        return subject()?.muted ? "Unmute layer" : "Mute layer";
      },
      get icon() {
        return subject()?.muted ? Eye : EyeOff;
      },
      enabled: isSublayer,
      run: on((layer) =>
        change(`${layer.muted ? "Unmute" : "Mute"} layer ${layer.name}`, layer, {
          action: layer.muted ? "unmute" : "mute",
        }),
      ),
    },
    up: {
      label: "Move layer up",
      icon: ArrowUp,
      enabled: () => isSublayer() && index() > 0,
      run: on((layer) => moveLayer(layer, index() - 1)),
    },
    down: {
      label: "Move layer down",
      icon: ArrowDown,
      enabled: () => isSublayer() && index() < sublayers.value.length - 1,
      run: on((layer) => moveLayer(layer, index() + 1)),
    },
    merge: {
      get label() {
        const into = below();
        return into ? (into.root ? "Merge into the root layer" : `Merge down into ${into.name}`) : "Merge layer down";
      },
      icon: ArrowDownToLine,
      enabled: () => isSublayer() && subject()?.muted === below()?.muted,
      run: on((layer) =>
        change(`Merge layer ${layer.name} into ${below()?.name}`, layer, { action: "merge", to: below()?.id }),
      ),
    },
    clear: {
      get label() {
        return subject()?.set ? "Clear variant" : "Clear layer";
      },
      icon: Eraser,
      enabled: () => canEdit.value && subject()?.root === false,
      run: on((layer) => change(`Clear ${layerTitle(layer)}`, layer, { action: "clear" })),
    },
    remove: {
      label: "Remove layer",
      icon: Trash2,
      enabled: isSublayer,
      run: on((layer) => change(`Remove layer ${layer.name}`, layer, { action: "remove" })),
    },
    source: { label: "Show source", icon: FileCode, run: on(showSource) },
  } satisfies Record<string, Action>;
}

/** The menu bar's actions are about the edit target. */
export const ofTarget = layerActions(() => editTarget.value);

export const show: Action = {
  label: "Show layers",
  icon: Layers,
  shortcut: "L",
  run: () => showPanel("left", "layers"),
};

export const create: Action = {
  label: "New layer…",
  icon: Plus,
  enabled: () => canEdit.value && !openPrefab.value,
  run() {
    const target = here();
    async function add(name: string) {
      await applyAt(target, `Add layer ${name}`, { op: "layer", action: "add", name });
      showPanel("left", "layers");
    }
    openDialog(
      <TextDialog
        title="New layer"
        label="Layer name"
        help="It goes above the other sublayers, and under the root layer. Click it to send your edits there."
        verb="Create layer"
        onSubmit={add}
      />,
    );
  },
};

export const chooseTarget: Action = {
  label: "Choose the edit target…",
  icon: PenLine,
  enabled: () => layers.value.filter(canTarget).length > 1,
  run: () => openDialog(<Palette actions={targets()} />),
};

/** A muted layer is never the edit target, so the menu bar has to ask which. */
export const unmute: Action = {
  label: "Unmute a layer…",
  icon: Eye,
  enabled: () => canEdit.value && sublayers.value.some(({ muted }) => muted),
  run() {
    const muted = sublayers.value.filter(({ muted }) => muted);
    const actions = muted.map((layer) => ({ ...layerActions(() => layer).mute, label: `Unmute ${layer.name}` }));
    openDialog(<Palette actions={actions} />);
  },
};
