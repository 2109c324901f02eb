import { computed, signal } from "@preact/signals";
import type { LayerId, LayerReport } from "../api/generated";
import { send } from "../api/view";
import { finishTyping } from "./place";
import { layers } from "./project";

export const rootLayer = computed(() => layers.value.find(({ root }) => root));
export const editTarget = computed(() => layers.value.find(({ target }) => target));
/** Strongest first. */
export const sublayers = computed(() => layers.value.filter(({ root, set }) => !root && set === null));

export const variantSets = computed(() => {
  const names = new Set(layers.value.flatMap(({ set }) => set ?? []));
  return [...names].map((set) => ({ set, variants: layers.value.filter((layer) => layer.set === set) }));
});

/** Where the sublayer that is being dragged would land: above the one at this index. */
export const dropGap = signal<number | null>(null);

export function layerTitle({ name, set }: LayerReport): string {
  return set === null ? name : `${set}: ${name}`;
}

export function editIn(layer: LayerId) {
  finishTyping();
  send({ type: "editTarget", layer });
}
