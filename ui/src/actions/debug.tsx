import {
  ArrowDownToDot,
  ArrowUpFromDot,
  Bug,
  Camera,
  CircleOff,
  CircleSmall,
  Download,
  FolderOpen,
  Gauge,
  History,
  Link2,
  ListTree,
  Play,
  RedoDot,
  RotateCcw,
  type LucideIcon,
} from "lucide-preact";
import { call, upload } from "../api/client";
import type { Resume } from "../api/generated";
import { send } from "../api/view";
import { SaveFileDialog } from "../dialogs/SaveFileDialog";
import { chooseFiles } from "../lib/files";
import { breakpoints, forgetBreakpoints } from "../state/breakpoints";
import { goOn, mode, probe, runtime, setMode, showsTimings, stop } from "../state/debugger";
import { apply } from "../state/edits";
import { showPanel } from "../state/layout";
import { offerLink } from "../state/links";
import { openDialog } from "../state/overlays";
import { canEdit, connected } from "../state/project";
import { errand, shownScript } from "../state/scripts";
import { sequenceOwner } from "../state/sequences";
import type { Action } from "./action";

const everywhere = { whileTyping: true, duringGame: true } as const;
const isWhole = () => runtime.value !== null && stop.value === null;
const FRAME_SIZE: [number, number] = [1280, 720];

export const show: Action = { label: "Show the debugger", icon: Bug, run: () => showPanel("bottom", "debug") };

function going(how: Resume, label: string, icon: LucideIcon, shortcut: string): Action & { icon: LucideIcon } {
  return { label, icon, shortcut, ...everywhere, enabled: () => stop.value !== null, run: () => goOn(how) };
}

export const goes = {
  on: going("continue", "Continue", Play, "F8"),
  over: going("over", "Step over", RedoDot, "F10"),
  into: going("into", "Step into", ArrowDownToDot, "F7"),
  out: going("out", "Step out", ArrowUpFromDot, "Shift+F7"),
};

function inScript(task: "breakpoint" | "condition"): Pick<Action, "enabled" | "run" | "whileTyping"> {
  return {
    whileTyping: true,
    enabled: () => shownScript.value !== undefined,
    run: () => shownScript.value && (errand.value = { script: shownScript.value.id, task }),
  };
}

export const toggleBreakpoint: Action = {
  label: "Toggle a breakpoint",
  icon: CircleSmall,
  shortcut: "F9",
  ...inScript("breakpoint"),
};

export const condition: Action = { label: "Conditional breakpoint…", shortcut: "Shift+F9", ...inScript("condition") };

export const clearBreakpoints: Action = {
  label: "Remove all breakpoints",
  icon: CircleOff,
  enabled: () => breakpoints.value.scripts.length + breakpoints.value.steps.length > 0,
  run: forgetBreakpoints,
};

export const restart: Action = {
  label: "Restart this script",
  longLabel: "Restart this script in the running game",
  icon: RotateCcw,
  enabled: () => runtime.value !== null && shownScript.value !== undefined,
  run: () => shownScript.value && probe({ kind: "restart", module: shownScript.value.module }),
};

export const record: Action = {
  label: "Record, to rewind",
  icon: History,
  checked: () => mode.value === "record",
  run: () => setMode(mode.value === "record" ? "off" : "record"),
};

export const timings: Action & { icon: LucideIcon } = {
  label: "Show frame timings",
  icon: Gauge,
  checked: () => showsTimings.value,
  run: () => (showsTimings.value = !showsTimings.value),
};

export const copyMoment: Action & { icon: LucideIcon } = {
  label: "Copy link to this moment",
  icon: Link2,
  shortcut: "F4",
  ...everywhere,
  enabled: isWhole,
  run: () =>
    call("captureRuntime", { runtime: runtime.value }).then(({ link }) => (link ? offerLink(link) : undefined)),
};

export const saveCapsule: Action = {
  label: "Save a capsule…",
  icon: Download,
  enabled: isWhole,
  run() {
    const save = (output: string) => call("captureRuntime", { runtime: runtime.value, output });
    openDialog(<SaveFileDialog title="Save a capsule" name="Moment" ending=".capsule" save={save} />);
  },
};

export const openCapsule: Action = {
  label: "Open a capsule…",
  icon: FolderOpen,
  enabled: () => connected.value,
  async run() {
    const [chosen] = await chooseFiles("files");
    if (!chosen) return;
    const source = await upload(crypto.randomUUID(), chosen.path, chosen.file, new AbortController().signal);
    send({ type: "openCapsule", source });
  },
};

export const grabFrame: Action = {
  label: "Save a picture of the game…",
  icon: Camera,
  enabled: () => runtime.value !== null,
  run() {
    const save = (output: string) => call("render", { output, size: FRAME_SIZE, runtime: runtime.value });
    openDialog(<SaveFileDialog title="Save a picture of the game" name="Frame" ending=".png" save={save} />);
  },
};

export const addSequence: Action & { icon: LucideIcon } = {
  label: "Add a sequence",
  longLabel: "Add a sequence of steps to the selection",
  icon: ListTree,
  enabled: () => canEdit.value && sequenceOwner.value !== null,
  run() {
    const path = sequenceOwner.value?.freePath;
    if (path) apply("Add a sequence", { op: "add", path, components: { Step: {} } });
    showPanel("bottom", "sequences");
  },
};
