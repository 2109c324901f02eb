import { signal } from "@preact/signals";
import type { Brush, Snapping, Toolbox } from "../api/generated";
import { send } from "../api/view";
import { stored } from "./stored";

const USUAL: Toolbox = {
  tool: "move",
  space: "world",
  pivot: "active",
  snapping: { grid: false, distance: 0.25, angle: 15, scale: 0.1, surface: false, normal: false, vertex: false },
  brush: { mode: "paint", shape: "freehand", prefab: null, level: 0 },
  turn: 0,
};

/** A kit has its own step, so these stay with the project. */
const kept = {
  grid: stored("snapping.grid", USUAL.snapping.grid),
  distance: stored("snapping.distance", USUAL.snapping.distance),
  angle: stored("snapping.angle", USUAL.snapping.angle),
  scale: stored("snapping.scale", USUAL.snapping.scale),
};

function fresh(): Toolbox {
  const steps = Object.fromEntries(Object.entries(kept).map(([name, { value }]) => [name, value]));
  return { ...USUAL, snapping: { ...USUAL.snapping, ...steps } };
}

/** The view changes it too, as when a tile is picked. */
export const toolbox = signal(fresh());
/** What the tool in use has done so far. */
export const readout = signal<string | null>(null);

export function setTools(change: Partial<Toolbox>) {
  toolbox.value = { ...toolbox.value, ...change };
  const { grid, distance, angle, scale } = toolbox.value.snapping;
  [kept.grid.value, kept.distance.value, kept.angle.value, kept.scale.value] = [grid, distance, angle, scale];
  send({ type: "tools", toolbox: toolbox.value });
}

export const setSnapping = (change: Partial<Snapping>) =>
  setTools({ snapping: { ...toolbox.value.snapping, ...change } });
export const setBrush = (change: Partial<Brush>) => setTools({ brush: { ...toolbox.value.brush, ...change } });
export const turnInHand = () => setTools({ turn: (toolbox.value.turn + 90) % 360 });

export function forgetTools() {
  toolbox.value = fresh();
  readout.value = null;
}
