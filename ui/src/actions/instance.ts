import {
  ArrowUpFromLine,
  CloudDownload,
  CloudOff,
  MousePointer2,
  PackageOpen,
  RotateCcw,
  SquarePen,
} from "lucide-preact";
import type { Loading, PrefabAction } from "../api/generated";
import { send } from "../api/view";
import { apply } from "../state/edits";
import { goToScene } from "../state/place";
import { canEdit, connected, inspected, isPart, provenance } from "../state/project";
import type { Action } from "./action";

/** Whether the selected entity is an instance that shows its prefab. */
export function showsPrefab(): boolean {
  const instance = provenance.value?.instance;
  return Boolean(instance && !instance.problem && instance.loading !== "unloaded");
}

const isOwnInstance = () => canEdit.value && Boolean(provenance.value?.instance) && !isPart.value;
const hasOverrides = () => canEdit.value && provenance.value?.overridden === true;
const prefabOfSelection = () => provenance.value?.instance?.prefab ?? provenance.value?.definedIn.prefab;
const isUnloaded = () => provenance.value?.instance?.loading === "unloaded";

function change(action: PrefabAction, label: (name: string) => string) {
  const { active } = inspected.value;
  if (active) apply(label(active.name), { op: "prefab", action, entity: active.id });
}

export function setLoading(loading: Loading) {
  const { active } = inspected.value;
  const verb = loading === "unloaded" ? "Unload" : "Load";
  if (active) apply(`${verb} ${active.name}`, { op: "load", entity: active.id, loading });
}

export const open: Action = {
  label: "Open its prefab",
  longLabel: "Open the prefab of the selection",
  icon: SquarePen,
  enabled: () => connected.value && Boolean(prefabOfSelection()),
  run() {
    const prefab = prefabOfSelection();
    if (prefab) goToScene(prefab);
  },
};

export const selectWhole: Action = {
  label: "Select the whole instance",
  icon: MousePointer2,
  enabled: () => connected.value && isPart.value,
  run() {
    const entity = provenance.value?.partOf;
    if (entity) send({ type: "select", entity, mode: "replace" });
  },
};

export const applyAll: Action = {
  label: "Apply overrides to the prefab",
  icon: ArrowUpFromLine,
  enabled: hasOverrides,
  run: () => change("apply", (name) => `Apply ${name} to its prefab`),
};

export const revertAll: Action = {
  label: "Revert overrides",
  icon: RotateCcw,
  enabled: hasOverrides,
  run: () => change("revert", (name) => `Revert ${name} to its prefab`),
};

export const unpack: Action = {
  label: "Unpack instance",
  icon: PackageOpen,
  enabled: () => isOwnInstance() && showsPrefab(),
  run: () => change("unpack", (name) => `Unpack ${name}`),
};

export const load: Action = {
  get label() {
    return isUnloaded() ? "Load instance" : "Unload instance";
  },
  get icon() {
    return isUnloaded() ? CloudDownload : CloudOff;
  },
  enabled: isOwnInstance,
  run: () => setLoading(isUnloaded() ? "payload" : "unloaded"),
};
