import { stored } from "./stored";

export type Side = "left" | "right" | "bottom";

function dock(side: Side, size: number, minimum: number) {
  return {
    minimum,
    usual: size,
    size: stored<number>(`dock.${side}.size`, size),
    collapsed: stored<boolean>(`dock.${side}.collapsed`, false),
    panel: stored<string>(`dock.${side}.panel`, ""),
  };
}

export const docks = {
  left: dock("left", 248, 168),
  right: dock("right", 312, 256),
  bottom: dock("bottom", 152, 112),
};

export function showPanel(side: Side, panel: string) {
  docks[side].panel.value = panel;
  docks[side].collapsed.value = false;
}

export function resetLayout() {
  for (const { size, usual, collapsed } of Object.values(docks)) {
    size.value = usual;
    collapsed.value = false;
  }
}
