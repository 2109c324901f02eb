import { computed } from "@preact/signals";
import { call, type Target } from "../api/client";
import type { Commands, EntityId, LayerId, ScriptId } from "../api/generated";
import { send } from "../api/view";
import { leaveAssets } from "./assets";
import { lastScene, openScene, scene, scenes, workspaceName } from "./project";
import { openOnceListed } from "./scripts";

/** Changes when the view goes to another workspace or scene. */
export const place = computed(() => JSON.stringify([workspaceName.value, openScene.value]));

/** The scene that an open prefab was reached from. */
export const sceneBehind = computed(
  () => scenes.value.find(({ id }) => id === lastScene.value) ?? scenes.value.find(({ main }) => main),
);

/** A lens may show a scene that the workspace lacks, which no command could find. */
export function here(): Target {
  return { workspace: workspaceName.value, scene: scene.value?.id };
}

/** Runs a command in the view's workspace and open scene. */
export function callHere<Name extends keyof Commands>(name: Name, input: Commands[Name]["input"]) {
  return call(name, input, here());
}

/** Leaving a field commits what was typed in it. */
export function finishTyping() {
  document.querySelector<HTMLElement>("[data-typed=true]")?.blur();
}

export function goToWorkspace(name: string) {
  finishTyping();
  send({ type: "switchWorkspace", name });
}

export function goToScene(scene: LayerId) {
  finishTyping();
  send({ type: "openScene", scene });
}

/** Selects and frames an entity, in whichever scene it is, or opens a script. */
export function goTo({ scene, entity, script }: { scene: LayerId | null; entity: EntityId | null; script?: ScriptId }) {
  if (script) openOnceListed(script);
  if (scene) goToScene(scene);
  if (!entity) return;
  leaveAssets();
  send({ type: "select", entity, mode: "replace" });
  send({ type: "frame" });
}
