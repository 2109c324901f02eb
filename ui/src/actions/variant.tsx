import { ListPlus, Plus, Star, Trash2 } from "lucide-preact";
import type { LayerReport } from "../api/generated";
import { VariantDialog } from "../dialogs/VariantDialog";
import { apply } from "../state/edits";
import { editTarget, layerTitle, variantSets } from "../state/layers";
import { openDialog } from "../state/overlays";
import { canEdit, openPrefab } from "../state/project";
import type { Action } from "./action";

const canVary = () => canEdit.value && openPrefab.value !== undefined;

export const createSet: Action = {
  label: "New variant set…",
  icon: ListPlus,
  enabled: canVary,
  run: () => openDialog(<VariantDialog />),
};

/** What can be done to the variant set that `subject` names when asked. */
export function setActions(subject: () => string | null | undefined) {
  const enabled = () => canVary() && Boolean(subject());
  return {
    add: {
      label: "New variant…",
      icon: Plus,
      enabled,
      run: () => openDialog(<VariantDialog set={subject() ?? undefined} />),
    },
    remove: {
      label: "Remove variant set",
      icon: Trash2,
      enabled,
      run() {
        const set = subject();
        if (set) apply(`Remove variant set ${set}`, { op: "variant", action: "remove", set });
      },
    },
  } satisfies Record<string, Action>;
}

export function variantActions(subject: () => LayerReport | undefined) {
  const isVariant = () => canVary() && Boolean(subject()?.set);
  const change = (action: "select" | "remove", label: (title: string) => string) => () => {
    const layer = subject();
    if (layer?.set) apply(label(layerTitle(layer)), { op: "variant", action, set: layer.set, name: layer.name });
  };
  return {
    makeDefault: {
      label: "Make this the default variant",
      icon: Star,
      enabled: () => isVariant() && !subject()?.default,
      run: change("select", (title) => `Make ${title} the default`),
    },
    remove: {
      label: "Remove variant",
      icon: Trash2,
      enabled: isVariant,
      run: change("remove", (title) => `Remove variant ${title}`),
    },
  } satisfies Record<string, Action>;
}

export const ofTarget = variantActions(() => editTarget.value);
export const ofTargetSet = setActions(
  () => editTarget.value?.set ?? (variantSets.value.length === 1 ? variantSets.value[0]?.set : undefined),
);
