import {
  CopyPlus,
  CornerDownRight,
  Equal,
  Hourglass,
  Megaphone,
  Move3d,
  PersonStanding,
  Plus,
  Repeat,
  Split,
  Trash2,
  Volume2,
  Zap,
  type LucideIcon,
} from "lucide-preact";
import type { Fields } from "../../state/assetEdits";

export interface Kind {
  label: string;
  icon: LucideIcon;
  /** What it reads as: words, and `{field}` for a control. */
  sentence: string[];
  tone: "event" | "flow" | "state" | "action";
  holdsSteps?: true;
}

export const KINDS: Record<string, Kind> = {
  on: { label: "On", icon: Zap, sentence: ["{event}"], tone: "event", holdsSteps: true },
  if: { label: "If", icon: Split, sentence: ["{key}", "{comparison}", "{value}"], tone: "flow", holdsSteps: true },
  else: { label: "Else", icon: CornerDownRight, sentence: [], tone: "flow", holdsSteps: true },
  repeat: {
    label: "Repeat",
    icon: Repeat,
    sentence: ["{count}", "times, or for ever with 0"],
    tone: "flow",
    holdsSteps: true,
  },
  wait: { label: "Wait", icon: Hourglass, sentence: ["{seconds}"], tone: "flow" },
  set: { label: "Set", icon: Equal, sentence: ["{key}", "to", "{value}"], tone: "state" },
  add: { label: "Add", icon: Plus, sentence: ["{value}", "to", "{key}"], tone: "state" },
  emit: { label: "Emit", icon: Megaphone, sentence: ["{event}", "with", "{value}", "to", "{target}"], tone: "event" },
  move: { label: "Move", icon: Move3d, sentence: ["{target}", "by", "{offset}", "in", "{seconds}"], tone: "action" },
  sound: { label: "Play sound", icon: Volume2, sentence: ["{sound}"], tone: "action" },
  animate: {
    label: "Animate",
    icon: PersonStanding,
    sentence: ["{target}", "with", "{clip}", "{loop}", "looping"],
    tone: "action",
  },
  spawn: {
    label: "Spawn",
    icon: CopyPlus,
    sentence: ["{prefab}", "at", "{target}", "plus", "{offset}"],
    tone: "action",
  },
  destroy: { label: "Destroy", icon: Trash2, sentence: ["{target}"], tone: "action" },
};

export const ENGINE_EVENTS = [
  ["trigger.enter", "trigger.exit", "collision.enter", "collision.exit"],
  ["ui.action", "animation.finished", "timeline.finished"],
  ["nav.arrived", "perception.seen", "perception.lost"],
];

export const kindOf = (fields: Fields) => KINDS[fields.kind as string]!;

export function usesField(fields: Fields, name: string): boolean {
  return name === "kind" || kindOf(fields).sentence.includes(`{${name === "other" ? "target" : name}}`);
}
