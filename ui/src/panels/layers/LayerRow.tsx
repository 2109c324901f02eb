import { Component, Diamond, Eye, EyeOff, Layers, Layers2, PenLine } from "lucide-preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { perform, type Action } from "../../actions/action";
import { canTarget, layerActions } from "../../actions/layer";
import { variantActions } from "../../actions/variant";
import type { LayerReport } from "../../api/generated";
import { editIn, layerTitle } from "../../state/layers";
import { openPrefab } from "../../state/project";
import { IconButton, performing } from "../../widgets/Button";
import { MoreButton, openMore } from "../../widgets/MoreButton";
import { dragLayer } from "./dragLayer";

function menuOf(layer: LayerReport): Action[][] {
  const { rename, mute, up, down, merge, clear, remove, source } = layerActions(() => layer);
  const target: Action = {
    label: "Make this the edit target",
    icon: PenLine,
    enabled: () => canTarget(layer) && !layer.target,
    run: () => editIn(layer.id),
  };
  if (layer.root) return [[target, source]];
  if (layer.set !== null) {
    const variant = variantActions(() => layer);
    return [
      [target, variant.makeDefault],
      [clear, { ...variant.remove, shortcut: "Delete" }],
    ];
  }
  return [
    [target, source],
    [{ ...rename, shortcut: "F2" }, mute],
    [
      { ...up, shortcut: "Alt+Up" },
      { ...down, shortcut: "Alt+Down" },
    ],
    [merge, clear, { ...remove, shortcut: "Delete" }],
  ];
}

function iconOf({ root, set }: LayerReport) {
  if (root) return openPrefab.value ? Component : Layers;
  return set === null ? Layers2 : Diamond;
}

interface Props {
  layer: LayerReport;
  /** The side on which a dragged layer would land. */
  drop?: "above" | "below";
}

export function LayerRow({ layer, drop }: Props) {
  const { id, name, set, root, muted, target, file } = layer;
  const more = { label: `Actions for ${layerTitle(layer)}`, groups: menuOf(layer) };
  const { mute, rename } = layerActions(() => layer);
  const Icon = target ? PenLine : iconOf(layer);
  const help = muted ? "Muted, so nothing in it shows." : target ? "Your edits go here." : "Click to edit in it.";
  const note = root ? (openPrefab.value ? "Shared" : "Root") : layer.default && "Default";
  const button = useRef<HTMLButtonElement>(null);

  // A browser takes the focus from a row that changes place.
  const hadFocus = button.current !== null && document.activeElement === button.current;
  useLayoutEffect(() => {
    if (hadFocus && document.activeElement === document.body) button.current?.focus();
  });

  function press(event: KeyboardEvent) {
    const chord = `${event.altKey ? "Alt+" : ""}${event.key.replace("Arrow", "")}`;
    const action = more.groups.flat().find(({ shortcut }) => shortcut === chord);
    // Here these keys would seem to be about the layer, and not the selected entities.
    if (action || chord === "Delete" || chord === "F2") event.preventDefault();
    if (action && !event.repeat) perform(action);
  }

  return (
    <li
      class="layer"
      data-target={target}
      data-muted={muted}
      data-drop={drop}
      onKeyDown={press}
      onContextMenu={(event) => openMore(event, more)}
    >
      <button
        ref={button}
        type="button"
        class="layer-name"
        aria-label={layerTitle(layer)}
        aria-description={[note, help].filter(Boolean).join(". ")}
        aria-pressed={target}
        data-tip={canTarget(layer) || muted ? `${file}\n${help}` : file}
        onPointerDown={(event) => dragLayer(event, layer)}
        onClick={() => canTarget(layer) && editIn(id)}
        onDblClick={() => perform(rename)}
      >
        <Icon />
        <span class="clip">{name}</span>
        {note && <span class="badge" data-note={note} />}
      </button>
      {!root && set === null && (
        <IconButton icon={muted ? EyeOff : Eye} label={`${muted ? "Unmute" : "Mute"} ${name}`} {...performing(mute)} />
      )}
      <MoreButton {...more} />
    </li>
  );
}
