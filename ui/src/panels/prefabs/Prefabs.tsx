import { Component, Plus, SquarePen } from "lucide-preact";
import { isEnabled } from "../../actions/action";
import { make, placer } from "../../actions/prefab";
import { fileActions } from "../../actions/scene";
import type { SceneReport } from "../../api/generated";
import { goToScene } from "../../state/place";
import { connected, openScene, prefabs } from "../../state/project";
import { Button, IconButton, performing } from "../../widgets/Button";
import { MoreButton, openMore } from "../../widgets/MoreButton";
import { PrefabThumbnail } from "../../widgets/Thumbnail";
import { Tile } from "./Tile";

function Prefab({ prefab }: { prefab: SceneReport }) {
  const { id, name, file } = prefab;
  const isOpen = id === openScene.value;
  const { rename, duplicate, remove } = fileActions(() => prefab);
  const open = {
    label: "Open prefab",
    icon: SquarePen,
    enabled: () => connected.value && !isOpen,
    run: () => goToScene(id),
  };
  const more = {
    label: `Actions for ${name}`,
    groups: [
      [placer(prefab), open],
      [rename, duplicate, remove],
    ],
  };
  return (
    <li class="prefab" data-open={isOpen} onContextMenu={(event) => openMore(event, more)}>
      <Tile
        name={name}
        tip={`${file}\n${isOpen ? "Open now." : "Drag into the viewport, or double-click, to place it."}`}
        disabled={!isEnabled(placer(prefab))}
        what={{ prefab: id }}
      >
        <PrefabThumbnail prefab={id} />
      </Tile>
      <MoreButton {...more} />
    </li>
  );
}

export function Prefabs() {
  if (prefabs.value.length === 0) {
    return (
      <div class="empty">
        <p>No prefabs yet. Select something and make it one, to place it many times and edit it once.</p>
        <Button icon={Component} {...performing(make)}>
          {make.label}
        </Button>
      </div>
    );
  }
  return (
    <ul class="assets" aria-label="Prefabs">
      {prefabs.value.map((prefab) => (
        <Prefab key={prefab.id} prefab={prefab} />
      ))}
    </ul>
  );
}

export function PrefabTools() {
  return <IconButton icon={Plus} label="Make a prefab of the selection" {...performing(make)} />;
}
