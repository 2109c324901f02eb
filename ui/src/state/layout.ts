import type { Signal } from "@preact/signals";
import { stored } from "./stored";

export type Side = "left" | "right" | "bottom";

/** How wide or tall a dock is, in pixels. */
export interface Extent {
  size: Signal<number>;
  usual: number;
  minimum: number;
  /** The most of the window that it may take. */
  share: number;
}

/** The usual share keeps the viewport the largest thing. */
function extent(name: string, usual: number, minimum: number, share = 0.3): Extent {
  return { size: stored<number>(`dock.${name}.size`, usual), usual, minimum, share };
}

function dock(side: Side, size: number, minimum: number, share?: number) {
  return {
    ...extent(side, size, minimum, share),
    collapsed: stored<boolean>(`dock.${side}.collapsed`, false),
    panel: stored<string>(`dock.${side}.panel`, ""),
  };
}

export const docks = {
  left: dock("left", 272, 168),
  right: dock("right", 312, 256),
  bottom: dock("bottom", innerHeight < 900 ? 192 : 308, 112, 0.5),
};

/** The bottom dock's height while it shows text. */
export const sourceExtent = extent("source", Math.round(innerHeight * 0.45), 160, 0.8);

/** Its height for the debugger and for sequences. */
export const tallExtent = extent("tall", Math.max(Math.round(innerHeight * 0.33), 250), 160, 0.7);

/** The script editor's width. At first it has less than half of what the side docks leave. */
export const scriptExtent = extent("script", Math.max(Math.round((innerWidth - 584) * 0.48), 340), 280, 0.6);

export function showPanel(side: Side, panel: string) {
  docks[side].panel.value = panel;
  docks[side].collapsed.value = false;
}

export function resetLayout() {
  for (const { size, usual } of [sourceExtent, tallExtent, scriptExtent]) size.value = usual;
  for (const { size, usual, collapsed } of Object.values(docks)) {
    size.value = usual;
    collapsed.value = false;
  }
}
