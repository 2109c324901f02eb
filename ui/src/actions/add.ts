import {
  Box,
  Circle,
  CircleDashed,
  CloudSun,
  Cylinder,
  Lightbulb,
  Package,
  PersonStanding,
  Pill,
  Spotlight,
  Square,
  SquareDashed,
  Sun,
  Video,
  Volleyball,
  type LucideIcon,
} from "lucide-preact";
import type { Preset } from "../api/generated";
import { send } from "../api/view";
import { humanize } from "../lib/words";
import { leaveAssets } from "../state/assets";
import { canEdit } from "../state/project";
import type { Action } from "./action";

function add(preset: Preset, icon: LucideIcon): Action {
  const label = humanize(preset);
  return {
    label,
    longLabel: `Add ${label.toLowerCase()}`,
    icon,
    enabled: () => canEdit.value,
    run() {
      leaveAssets();
      send({ type: "add", preset });
    },
  };
}

export const presets = [
  [add("empty", CircleDashed)],
  [add("box", Box), add("sphere", Circle), add("capsule", Pill), add("cylinder", Cylinder), add("plane", Square)],
  [add("crate", Package), add("ball", Volleyball), add("trigger", SquareDashed), add("character", PersonStanding)],
  [add("pointLight", Lightbulb), add("spotLight", Spotlight), add("sun", Sun)],
  [add("camera", Video), add("environment", CloudSun)],
];
