import { Eye, EyeOff, Lock, LockOpen, ScanEye } from "lucide-preact";
import type { Veiling } from "../api/generated";
import { send } from "../api/view";
import { inspected } from "../state/project";
import { veils } from "../state/sight";
import type { Action } from "./action";

export const veil = (veiling: Veiling) => send({ type: "veil", veiling });
const hasSelection = () => inspected.value.count > 0;

export const hide: Action = {
  label: "Hide or show",
  longLabel: "Hide or show the selection, for you alone",
  icon: EyeOff,
  shortcut: "H",
  enabled: hasSelection,
  run: () => veil({ kind: "hide", entity: null }),
};

export const isolate: Action = {
  label: "Isolate",
  longLabel: "Isolate the selection",
  icon: ScanEye,
  shortcut: "Shift+H",
  otherShortcut: "/",
  enabled: () => hasSelection() || veils.value.isolated > 0,
  checked: () => veils.value.isolated > 0,
  run: () => veil({ kind: "isolate" }),
};

export const showAll: Action = {
  label: "Show everything",
  icon: Eye,
  shortcut: "Alt+H",
  enabled: () => veils.value.hidden + veils.value.isolated > 0,
  run: () => veil({ kind: "showAll" }),
};

export const lock: Action = {
  label: "Lock or unlock",
  longLabel: "Lock or unlock the selection, for you alone",
  icon: Lock,
  shortcut: "Shift+L",
  enabled: hasSelection,
  run: () => veil({ kind: "lock", entity: null }),
};

export const unlockAll: Action = {
  label: "Unlock everything",
  icon: LockOpen,
  shortcut: "Alt+L",
  enabled: () => veils.value.locked > 0,
  run: () => veil({ kind: "unlockAll" }),
};
