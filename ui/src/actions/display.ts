import type { Signal } from "@preact/signals";
import {
  Aperture,
  AppWindow,
  Map,
  Sparkles,
  VolumeX,
  Axis3d,
  Circle,
  Globe,
  Grid3x3,
  Lightbulb,
  SquareDashed,
  SunMedium,
  type LucideIcon,
} from "lucide-preact";
import type { Aspect } from "../api/generated";
import * as display from "../state/display";
import { noViewport } from "../state/project";
import type { Action } from "./action";

const enabled = () => noViewport.value === null;

function choose<Value>(preference: Signal<Value>, value: Value) {
  return { enabled, checked: () => preference.value === value, run: () => (preference.value = value) };
}

function mode(value: display.Mode, label: string, icon: LucideIcon) {
  return { label, longLabel: `Viewport shading: ${label}`, icon, ...choose(display.mode, value) };
}

export const modes = {
  lit: mode("lit", "Lit", SunMedium),
  unlit: mode("unlit", "Unlit", Circle),
  wireframe: mode("wireframe", "Wireframe", Globe),
  normals: mode("normals", "Normals", Axis3d),
  traced: mode("traced", "Path traced", Aperture),
} satisfies Record<display.Mode, Action>;

function toggle(preference: Signal<boolean>, label: string, icon: LucideIcon) {
  return {
    label,
    longLabel: `Show or hide the ${label.toLowerCase()}`,
    icon,
    enabled,
    checked: () => preference.value,
    run: () => (preference.value = !preference.value),
  } satisfies Action;
}

export const overlays = {
  grid: toggle(display.grid, "Grid", Grid3x3),
  icons: toggle(display.icons, "Light and camera icons", Lightbulb),
  colliders: toggle(display.colliders, "Colliders and joints", SquareDashed),
};

export const previews = {
  ui: toggle(display.ui, "Game UI", AppWindow),
  navmesh: toggle(display.navmesh, "Navmesh", Map),
  motion: {
    ...toggle(display.motion, "Clip and particles of the selection", Sparkles),
    longLabel: "Preview the selection's clip and particles",
  },
};

export const mute = { ...toggle(display.muted, "Mute the game", VolumeX), longLabel: "Mute the game" };

function quality(value: typeof display.quality.value, label: string): Action {
  return { label, longLabel: `Viewport: ${label.toLowerCase()}`, ...choose(display.quality, value) };
}

export const qualities = {
  scene: quality("scene", "The scene's quality"),
  low: quality("low", "Low quality"),
  medium: quality("medium", "Medium quality"),
  high: quality("high", "High quality"),
};

function aspect(value: Aspect): [Aspect, Action] {
  return [value, { label: value, longLabel: `Frame cameras at ${value}`, ...choose(display.aspect, value) }];
}

export const aspects = Object.fromEntries((["16:9", "21:9", "4:3", "1:1", "9:16"] as const).map(aspect));
