import { Clapperboard, CopyPlus, FilePlus, Pencil, Star, Trash2 } from "lucide-preact";
import { call, type Target } from "../api/client";
import type { SceneReport } from "../api/generated";
import { Palette } from "../dialogs/Palette";
import { TextDialog } from "../dialogs/TextDialog";
import { humanize } from "../lib/words";
import { openDialog } from "../state/overlays";
import { callHere, goToScene, here, sceneBehind } from "../state/place";
import { canEdit, connected, openPrefab, openScene, prefabs, scene, scenes } from "../state/project";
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

interface Question {
  command: "newScene" | "duplicateScene" | "renameScene";
  kind: "scene" | "prefab";
  title: string;
  verb: string;
  initial?: string;
  target: Target;
}

function askName({ command, kind, target, ...words }: Question) {
  // Renaming or duplicating a prefab from the list is no reason to leave the scene.
  const follows = target.scene === here().scene;
  openDialog(
    <TextDialog
      {...words}
      label={`${humanize(kind)} name`}
      help={`This is also the name of its file in the ${humanize(kind)}s folder.`}
      onSubmit={(name) => call(command, { name }, target).then((list) => follows && goToScene(list.scene))}
    />,
  );
}

/** What can be done to the scene or prefab that `subject` gives when asked. */
export function fileActions(subject: () => SceneReport | undefined) {
  const kind = () => (prefabs.value.some(({ id }) => id === subject()?.id) ? "prefab" : "scene");
  const target = () => ({ ...here(), scene: subject()?.id });
  const enabled = () => canEdit.value && subject() !== undefined;
  const ask = (command: Question["command"], verb: string, initial?: string) =>
    askName({ command, kind: kind(), title: `${verb} ${subject()?.name}`, verb, initial, target: target() });
  return {
    duplicate: {
      get label() {
        return `Duplicate ${kind()}…`;
      },
      icon: CopyPlus,
      enabled,
      run: () => ask("duplicateScene", "Duplicate", `${subject()?.name} copy`),
    },
    rename: {
      get label() {
        return `Rename ${kind()}…`;
      },
      icon: Pencil,
      enabled,
      run: () => ask("renameScene", "Rename", subject()?.name),
    },
    remove: {
      get label() {
        return `Delete ${kind()}`;
      },
      icon: Trash2,
      enabled: () => enabled() && !subject()?.main,
      async run() {
        const name = subject()?.name;
        const wayBack = subject()?.id === openPrefab.value?.id ? sceneBehind.value : undefined;
        await call("deleteScene", {}, target());
        if (wayBack) goToScene(wayBack.id);
        notify("info", `Deleted ${name}. Undo brings it back.`);
      },
    },
  } satisfies Record<string, Action>;
}

export const ofOpen = fileActions(() => scene.value);

export const choose: Action = {
  label: "Open scene…",
  icon: Clapperboard,
  enabled: () => connected.value && scenes.value.some(({ id }) => id !== openScene.value),
  run: () => openDialog(<Palette actions={openers()} />),
};

export const create: Action = {
  label: "New scene…",
  icon: FilePlus,
  enabled: () => canEdit.value,
  run: () => askName({ command: "newScene", kind: "scene", title: "New scene", verb: "Create scene", target: here() }),
};

export const makeMain: Action = {
  label: "Make this the main scene",
  icon: Star,
  enabled: () => canEdit.value && scene.value?.main === false && !openPrefab.value,
  run: () => callHere("setMainScene", {}),
};

export const management = [create, ofOpen.duplicate, ofOpen.rename, makeMain, ofOpen.remove];
