import {
  AppWindow,
  Bot,
  Box,
  Clapperboard,
  Gamepad2,
  Image,
  List,
  Map,
  Menu,
  PanelTop,
  Settings,
  SlidersHorizontal,
  Sparkles,
  SquareMousePointer,
  TextCursorInput,
  ToggleRight,
  Type,
  Volume2,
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
import type { Kit, Preset } from "../api/generated";
import { send } from "../api/view";
import { humanize } from "../lib/words";
import { leaveAssets } from "../state/assets";
import { apply } from "../state/edits";
import { showPanel } from "../state/layout";
import { canEdit } from "../state/project";
import type { Action, Entry } from "./action";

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
  agent: Bot,
  navMesh: Map,
  particles: Sparkles,
  sound: Volume2,
  timeline: Clapperboard,
  canvas: AppWindow,
  panel: PanelTop,
  text: Type,
  image: Image,
  button: SquareMousePointer,
  slider: SlidersHorizontal,
  toggle: ToggleRight,
  textInput: TextCursorInput,
  scrollList: List,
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
      if (preset === "timeline") showPanel("bottom", "timeline");
    },
  };
}

export const add = Object.fromEntries(Object.keys(ICONS).map((it) => [it, adder(it as Preset)])) as Record<
  Preset,
  Action
>;

function kitAdder(kit: Kit, label: string, icon: LucideIcon): Action {
  const longLabel = `Add ${label.toLowerCase()}`;
  return { label, longLabel, icon, enabled: () => canEdit.value, run: () => apply(longLabel, { op: "kit", kit }) };
}

export const kits = {
  menu: kitAdder("menu", "Menu screen", Menu),
  settings: kitAdder("settings", "Settings screen", Settings),
  touchControls: kitAdder("touchControls", "Touch controls", Gamepad2),
};

const gameUi = [
  [add.canvas, add.panel, add.scrollList],
  [add.text, add.image, add.button, add.slider, add.toggle, add.textInput],
  Object.values(kits),
];

export const presets: Entry[][] = [
  [add.empty, add.tileLayer],
  [add.box, add.sphere, add.capsule, add.cylinder, add.plane],
  [add.block, add.floor, add.wall, add.ramp, add.stairs],
  [add.crate, add.ball, add.trigger, add.character],
  [add.pointLight, add.spotLight, add.sun, add.camera],
  [
    { label: "Effects", icon: Sparkles, groups: [[add.particles, add.sound, add.timeline]] },
    { label: "Game UI", icon: AppWindow, groups: gameUi },
    { label: "Navigation", icon: Map, groups: [[add.navMesh, add.agent]] },
  ],
];
