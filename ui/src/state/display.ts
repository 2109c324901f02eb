import { effect, signal } from "@preact/signals";
import type { Aspect, Quality, Shading } from "../api/generated";
import { send } from "../api/view";
import { stored } from "./stored";

export type Mode = Shading | "traced";

export const mode = stored<Mode>("viewport.mode", "lit");
export const grid = stored<boolean>("viewport.grid", true);
export const icons = stored<boolean>("viewport.icons", true);
export const colliders = stored<boolean>("viewport.colliders", false);
export const ui = stored<boolean>("viewport.ui", false);
export const navmesh = stored<boolean>("viewport.navmesh", false);
export const motion = stored<boolean>("viewport.motion", true);
export const muted = stored<boolean>("viewport.muted", false);
export const aspect = stored<Aspect>("viewport.aspect", "16:9");
export const quality = stored<Quality | "scene">("viewport.quality", "scene");

/** How far the traced picture has come. */
export const tracing = signal<{ samples: number; of: number } | null>(null);

/** Keeps the view told of these preferences until the returned function is called. */
export function reportDisplay(): () => void {
  return effect(() => {
    send({
      type: "display",
      shading: mode.value === "traced" ? "lit" : mode.value,
      traced: mode.value === "traced",
      grid: grid.value,
      icons: icons.value,
      colliders: colliders.value,
      ui: ui.value,
      navmesh: navmesh.value,
      still: !motion.value,
      muted: muted.value,
      aspect: aspect.value,
      quality: quality.value === "scene" ? null : quality.value,
    });
  });
}
