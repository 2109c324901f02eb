import { ArrowRightLeft, ArrowUpFromLine, Eraser, RotateCcw, SquarePen } from "lucide-preact";
import type { Action } from "../../actions/action";
import { showsPrefab } from "../../actions/instance";
import type { EntityId, SourceReport } from "../../api/generated";
import { fieldLabel } from "../../lib/words";
import { apply } from "../../state/edits";
import { layerTitle } from "../../state/layers";
import { goToScene } from "../../state/place";
import { canEdit, isPart, layers, prefabs, provenance } from "../../state/project";

export interface FieldAddress {
  entity: EntityId;
  component: string;
  field: string;
}

/** Every layer that sets a field, strongest first. */
export function sourcesOf({ component, field }: FieldAddress): SourceReport[] {
  return provenance.value?.fields.find((it) => it.field === `${component}.${field}`)?.sources ?? [];
}

/** Whether the selected entity's values could come from more than one place. */
export function isLayered(): boolean {
  return provenance.value !== null && (layers.value.length > 1 || isPart.value || provenance.value.instance !== null);
}

/** Where an instance stands is its own affair. */
function belongsToPrefab({ component }: FieldAddress): boolean {
  return isPart.value || (showsPrefab() && component !== "Transform");
}

/** Whether the value that shows was put over what defines the entity, in a layer that can be edited here. */
export function isOverride(address: FieldAddress): boolean {
  const [top, ...rest] = sourcesOf(address);
  if (!top || top.prefab) return false;
  const hidesAnother = rest.some(({ prefab }) => prefab === null);
  return hidesAnother || top.layer !== provenance.value?.definedIn.layer || belongsToPrefab(address);
}

export function sourceName({ name }: SourceReport): string {
  return name.slice(name.indexOf("=") + 1);
}

export function sourceTitle({ layer, name, prefab }: SourceReport): string {
  const owner = prefabs.value.find(({ id }) => id === prefab)?.name ?? name;
  if (prefab) return layer === prefab ? `Prefab ${owner}` : `Prefab ${owner}, ${name.replace("=", ": ")}`;
  const own = layers.value.find(({ id }) => id === layer);
  if (own?.root) return `Root layer ${name}`;
  return own?.set ? `Variant ${layerTitle(own)}` : `Layer ${name}`;
}

export function originActions(address: FieldAddress, top: SourceReport): Action[][] {
  const { prefab, layer } = top;
  if (prefab) {
    const name = prefabs.value.find(({ id }) => id === prefab)?.name;
    return [[{ label: `Open prefab ${name}`, icon: SquarePen, run: () => goToScene(prefab) }]];
  }

  const what = fieldLabel(address.field).toLowerCase();
  const scope = { entity: address.entity, component: address.component, fields: [address.field] };
  const enabled = () => canEdit.value;
  const clear: Action = {
    label: isOverride(address) ? "Clear the override" : "Reset to the default",
    icon: Eraser,
    enabled,
    run: () => apply(`Reset ${what}`, { op: "clear", layer, ...scope }),
  };
  const others = layers.value.filter(({ id, muted }) => id !== layer && !muted);
  const moves = others.map((to): Action => ({
    label: `Move to ${to.root ? "the root layer" : layerTitle(to)}`,
    icon: ArrowRightLeft,
    enabled,
    run: () => apply(`Move ${what} to ${layerTitle(to)}`, { op: "moveOverride", layer, to: to.id, ...scope }),
  }));
  const toPrefab: Action[] = [
    {
      label: "Apply to the prefab",
      icon: ArrowUpFromLine,
      enabled,
      run: () => apply(`Apply ${what} to the prefab`, { op: "prefab", action: "apply", ...scope }),
    },
    {
      label: "Revert to the prefab",
      icon: RotateCcw,
      enabled,
      run: () => apply(`Revert ${what} to the prefab`, { op: "prefab", action: "revert", ...scope }),
    },
  ];
  return [belongsToPrefab(address) ? toPrefab : [], [clear], moves].filter((group) => group.length > 0);
}
