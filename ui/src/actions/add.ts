import {
  Box,
  BrickWall,
  Circle,
  CircleDashed,
  Cuboid,
  Cylinder,
  Footprints,
  Grid2x2,
  Lightbulb,
  Package,
  PersonStanding,
  Pill,
  RectangleHorizontal,
  Spotlight,
  Square,
  SquareDashed,
  Sun,
  TriangleRight,
  Video,
  Volleyball,
  type LucideIcon,
} from "lucide-preact";
import type { Preset } from "../api/generated";
import { send } from "../api/view";
import { humanize } from "../lib/words";
import { leaveAssets } from "../state/assets";
import { showPanel } from "../state/layout";
import { canEdit } from "../state/project";
import type { Action } from "./action";

const ICONS: Record<Preset, LucideIcon> = {
  empty: CircleDashed,
  box: Box,
  sphere: Circle,
  capsule: Pill,
  cylinder: Cylinder,
  plane: Square,
  block: Cuboid,
  floor: RectangleHorizontal,
  wall: BrickWall,
  ramp: TriangleRight,
  stairs: Footprints,
  tileLayer: Grid2x2,
  crate: Package,
  ball: Volleyball,
  trigger: SquareDashed,
  character: PersonStanding,
  pointLight: Lightbulb,
  spotLight: Spotlight,
  sun: Sun,
  camera: Video,
};

function adder(preset: Preset): Action {
  const label = humanize(preset);
  return {
    label,
    longLabel: `Add ${label.toLowerCase()}`,
    icon: ICONS[preset],
    enabled: () => canEdit.value,
    run() {
      leaveAssets();
      send({ type: "place", what: { preset }, at: null });
      if (preset === "tileLayer") showPanel("bottom", "tiles");
    },
  };
}

export const add = Object.fromEntries(Object.keys(ICONS).map((it) => [it, adder(it as Preset)])) as Record<
  Preset,
  Action
>;

export const presets = [
  [add.empty, add.tileLayer],
  [add.box, add.sphere, add.capsule, add.cylinder, add.plane],
  [add.block, add.floor, add.wall, add.ramp, add.stairs],
  [add.crate, add.ball, add.trigger, add.character],
  [add.pointLight, add.spotLight, add.sun, add.camera],
];
