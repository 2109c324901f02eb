import {
  ArrowDown,
  ArrowUp,
  Box,
  CircleDot,
  Eraser,
  Globe,
  Grid2x2,
  Grip,
  Magnet,
  MousePointer2,
  Move,
  Paintbrush,
  Pipette,
  RectangleHorizontal,
  Rotate3d,
  RotateCw,
  Scaling,
  Signature,
  Slash,
  SquareDot,
  Stamp,
  UnfoldHorizontal,
  type LucideIcon,
} from "lucide-preact";
import type { BrushMode, BrushShape, Pivot, Tool } from "../api/generated";
import { send } from "../api/view";
import { clamp } from "../lib/numbers";
import { humanize } from "../lib/words";
import { showPanel } from "../state/layout";
import { canEdit } from "../state/project";
import { setBrush, setSnapping, setTools, toolbox, turnInHand } from "../state/tools";
import type { Action } from "./action";

export const HIGHEST_LEVEL = 32767;

function tool(tool: Tool, label: string, icon: LucideIcon, shortcut: string) {
  return {
    label,
    longLabel: `Tool: ${label}`,
    icon,
    shortcut,
    checked: () => toolbox.value.tool === tool,
    run() {
      setTools({ tool });
      if (tool === "paint") showPanel("bottom", "tiles");
    },
  };
}

export const tools = {
  select: tool("select", "Select", MousePointer2, "Q"),
  move: tool("move", "Move", Move, "W"),
  rotate: tool("rotate", "Rotate", Rotate3d, "E"),
  scale: tool("scale", "Scale", Scaling, "R"),
  resize: tool("resize", "Resize by a face", UnfoldHorizontal, "T"),
  paint: tool("paint", "Paint tiles", Paintbrush, "B"),
} satisfies Record<Tool, Action>;

const isLocal = () => toolbox.value.space === "local";

export const space = {
  label: "Local axes",
  longLabel: "Switch the gizmo between the world's axes and the entity's",
  get icon() {
    return isLocal() ? Box : Globe;
  },
  shortcut: "X",
  checked: isLocal,
  run: () => setTools({ space: isLocal() ? "world" : "local" }),
} satisfies Action;

function pivot(pivot: Pivot, label: string, icon: LucideIcon) {
  const checked = () => toolbox.value.pivot === pivot;
  return { label, longLabel: `Pivot: ${label}`, icon, checked, run: () => setTools({ pivot }) };
}

export const pivots = {
  active: pivot("active", "The last selected", CircleDot),
  center: pivot("center", "The middle of the selection", SquareDot),
  each: pivot("each", "Each one's own origin", Grip),
} satisfies Record<Pivot, Action>;

function snap(to: "grid" | "surface" | "normal" | "vertex", label: string) {
  const checked = () => toolbox.value.snapping[to];
  return { label, checked, run: () => setSnapping({ [to]: !checked() }) };
}

export const snaps = {
  grid: { ...snap("grid", "Snap to the grid"), icon: Magnet, shortcut: "Y" },
  surface: { ...snap("surface", "Snap to surfaces"), shortcut: "Shift+Y" },
  normal: snap("normal", "Tilt to surface normals"),
  vertex: { ...snap("vertex", "Snap to vertices"), shortcut: "V" },
} satisfies Record<string, Action>;

export const stamp: Action = {
  label: "Stamp",
  longLabel: "Stamp: place the last thing again, at the pointer",
  icon: Stamp,
  shortcut: "S",
  enabled: () => canEdit.value,
  run: () => send({ type: "stamp" }),
};

export const turn = {
  label: "Turn what is placed",
  longLabel: "Turn what is placed or painted by 90°",
  icon: RotateCw,
  shortcut: "Z",
  run: turnInHand,
} satisfies Action;

function brush(setting: { mode: BrushMode } | { shape: BrushShape }, icon: LucideIcon) {
  const value = "mode" in setting ? setting.mode : setting.shape;
  return {
    label: humanize(value),
    longLabel: `Tile brush: ${humanize(value)}`,
    icon,
    checked: () => [toolbox.value.brush.mode, toolbox.value.brush.shape].includes(value),
    run: () => setTools({ tool: "paint", brush: { ...toolbox.value.brush, ...setting } }),
  };
}

export const brushModes = {
  paint: brush({ mode: "paint" }, Paintbrush),
  erase: brush({ mode: "erase" }, Eraser),
  pick: brush({ mode: "pick" }, Pipette),
} satisfies Record<BrushMode, Action>;

export const brushShapes = {
  freehand: brush({ shape: "freehand" }, Signature),
  line: brush({ shape: "line" }, Slash),
  rectangle: brush({ shape: "rectangle" }, RectangleHorizontal),
} satisfies Record<BrushShape, Action>;

function level(step: number, way: string, icon: LucideIcon, shortcut: string): Action {
  const run = () => setBrush({ level: clamp(toolbox.value.brush.level + step, -HIGHEST_LEVEL, HIGHEST_LEVEL) });
  return { label: `A level ${way}`, longLabel: `Tile brush: A level ${way}`, icon, shortcut, run };
}

export const levelUp = level(1, "up", ArrowUp, "]");
export const levelDown = level(-1, "down", ArrowDown, "[");

export const showTiles: Action = { label: "Show tiles", icon: Grid2x2, run: () => showPanel("bottom", "tiles") };
