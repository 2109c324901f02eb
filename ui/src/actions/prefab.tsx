import { ArrowLeft, Component, LayoutGrid, SquarePen, SquarePlus } from "lucide-preact";
import type { SceneReport } from "../api/generated";
import { send } from "../api/view";
import { Palette } from "../dialogs/Palette";
import { TextDialog } from "../dialogs/TextDialog";
import { showPanel } from "../state/layout";
import { openDialog } from "../state/overlays";
import { goToScene, sceneBehind } from "../state/place";
import { canEdit, connected, inspected, isPart, openPrefab, openScene, prefabs } from "../state/project";
import type { Action } from "./action";

export function opener({ id, name }: SceneReport): Action {
  return {
    label: name,
    longLabel: `Open prefab ${name}`,
    icon: Component,
    checked: () => id === openScene.value,
    enabled: () => connected.value,
    run: () => goToScene(id),
  };
}

export function placer({ id, name }: SceneReport): Action {
  return {
    label: "Place in the viewport",
    longLabel: `Place prefab ${name}`,
    icon: SquarePlus,
    enabled: () => canEdit.value && id !== openScene.value,
    run: () => send({ type: "place", what: { prefab: id }, at: null }),
  };
}

export const openers = () => prefabs.value.map(opener);
export const placers = () => prefabs.value.map(placer);

function makeOfSelection(name: string): Promise<void> {
  if (prefabs.value.some((prefab) => prefab.name.toLowerCase() === name.toLowerCase())) {
    return Promise.reject(new Error(`There is a prefab called “${name}” already. Choose another name.`));
  }
  if (!send({ type: "makePrefab", name })) return Promise.reject(new Error("The connection to Weft is lost."));
  showPanel("bottom", "prefabs");
  return Promise.resolve();
}

export const make: Action = {
  label: "Make prefab…",
  icon: Component,
  shortcut: "Ctrl+Alt+K",
  enabled: () => canEdit.value && Boolean(inspected.value.active?.parent) && !isPart.value,
  run() {
    const { count, active } = inspected.value;
    openDialog(
      <TextDialog
        title={`Make a prefab of ${count > 1 ? `${count} entities` : active?.name}`}
        label="Prefab name"
        help="It is kept in the Prefabs folder, and an instance of it takes the place of the selection."
        verb="Make prefab"
        initial={count > 1 ? "" : active?.name}
        onSubmit={makeOfSelection}
      />,
    );
  },
};

export const place: Action = {
  label: "Place prefab…",
  icon: SquarePlus,
  enabled: () => canEdit.value && prefabs.value.some(({ id }) => id !== openScene.value),
  run: () => openDialog(<Palette actions={placers()} />),
};

export const choose: Action = {
  label: "Open prefab…",
  icon: SquarePen,
  enabled: () => connected.value && prefabs.value.length > 0,
  run: () => openDialog(<Palette actions={openers()} />),
};

export const show: Action = { label: "Show prefabs", icon: LayoutGrid, run: () => showPanel("bottom", "prefabs") };

export const back: Action = {
  get label() {
    return `Back to ${(openPrefab.value && sceneBehind.value?.name) ?? "the scene"}`;
  },
  icon: ArrowLeft,
  enabled: () => connected.value && openPrefab.value !== undefined,
  run: () => sceneBehind.value && goToScene(sceneBehind.value.id),
};
