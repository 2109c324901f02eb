import type { Signal } from "@preact/signals";
import {
  Aperture,
  Axis3d,
  Circle,
  Globe,
  Grid3x3,
  Lightbulb,
  SquareDashed,
  SunMedium,
  type LucideIcon,
} from "lucide-preact";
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

export const modes = [
  mode("lit", "Lit", SunMedium),
  mode("unlit", "Unlit", Circle),
  mode("wireframe", "Wireframe", Globe),
  mode("normals", "Normals", Axis3d),
  mode("traced", "Path traced", Aperture),
] satisfies Action[];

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

export const overlays = [
  toggle(display.grid, "Grid", Grid3x3),
  toggle(display.icons, "Light and camera icons", Lightbulb),
  toggle(display.colliders, "Colliders and joints", SquareDashed),
];

function quality(value: typeof display.quality.value, label: string): Action {
  return { label, longLabel: `Viewport: ${label.toLowerCase()}`, ...choose(display.quality, value) };
}

export const qualities = [
  quality("scene", "The scene's quality"),
  quality("low", "Low quality"),
  quality("medium", "Medium quality"),
  quality("high", "High quality"),
];
