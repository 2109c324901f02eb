import { Clapperboard, CopyPlus, FilePlus, Pencil, Star, Trash2 } from "lucide-preact";
import { call } from "../api/client";
import { Palette } from "../dialogs/Palette";
import { TextDialog } from "../dialogs/TextDialog";
import { openDialog } from "../state/overlays";
import { callHere, goToScene, here } from "../state/place";
import { canEdit, connected, openScene, scene, scenes } from "../state/project";
import { notify } from "../state/toasts";
import type { Action } from "./action";

export function openers(): Action[] {
  return scenes.value.map(({ id, name, main }) => ({
    label: main ? `${name} (main scene)` : name,
    longLabel: `Open scene ${name}`,
    checked: () => id === openScene.value,
    enabled: () => connected.value,
    run: () => goToScene(id),
  }));
}

function askName(command: "newScene" | "duplicateScene" | "renameScene", title: string, verb: string, initial = "") {
  const target = here();
  openDialog(
    <TextDialog
      title={title}
      label="Scene name"
      help="This is also the name of its file in the Scenes folder."
      verb={verb}
      initial={initial}
      onSubmit={(name) => call(command, { name }, target).then((list) => goToScene(list.scene))}
    />,
  );
}

const isSideScene = () => canEdit.value && scene.value?.main === false;

export const choose: Action = {
  label: "Open scene…",
  icon: Clapperboard,
  enabled: () => connected.value && scenes.value.length > 1,
  run: () => openDialog(<Palette actions={openers()} />),
};

export const management: Action[] = [
  {
    label: "New scene…",
    icon: FilePlus,
    enabled: () => canEdit.value,
    run: () => askName("newScene", "New scene", "Create scene"),
  },
  {
    label: "Duplicate scene…",
    icon: CopyPlus,
    enabled: () => canEdit.value,
    run: () => askName("duplicateScene", `Duplicate ${scene.value?.name}`, "Duplicate", `${scene.value?.name} copy`),
  },
  {
    label: "Rename scene…",
    icon: Pencil,
    enabled: () => canEdit.value,
    run: () => askName("renameScene", `Rename ${scene.value?.name}`, "Rename", scene.value?.name),
  },
  { label: "Make this the main scene", icon: Star, enabled: isSideScene, run: () => callHere("setMainScene", {}) },
  {
    label: "Delete scene",
    icon: Trash2,
    enabled: isSideScene,
    async run() {
      const name = scene.value?.name;
      await callHere("deleteScene", {});
      notify("info", `Deleted ${name}. Undo brings it back.`);
    },
  },
];
