import { ArrowDownToLine, Group, Layers3, Ungroup, View } from "lucide-preact";
import type { Arrangement, Axis, Edge } from "../api/generated";
import { send } from "../api/view";
import { RepeatDialog } from "../dialogs/RepeatDialog";
import { openDialog } from "../state/overlays";
import { inspected } from "../state/project";
import type { Action } from "./action";
import { canEditSelection, canRearrange } from "./edit";

const EDGES: Record<Edge, string> = { min: "lowest", center: "middle", max: "highest" };

function arranging(arrangement: Arrangement, least = 1) {
  return {
    enabled: () => canEditSelection() && inspected.value.count >= least,
    run: () => send({ type: "arrange", arrangement }),
  };
}

export const drop: Action = {
  label: "Drop to the floor",
  icon: ArrowDownToLine,
  shortcut: "End",
  otherShortcut: "PageDown",
  ...arranging({ kind: "drop" }),
};

export const toView: Action = {
  label: "Move to the view",
  longLabel: "Move the selection to where you look from",
  icon: View,
  shortcut: "Shift+0",
  ...arranging({ kind: "toView" }),
};

export const repeat: Action = {
  label: "Duplicate with an offset…",
  icon: Layers3,
  shortcut: "Ctrl+Shift+D",
  enabled: canRearrange,
  run: () => openDialog(<RepeatDialog />),
};

export const group: Action = {
  label: "Group",
  icon: Group,
  shortcut: "Ctrl+G",
  ...arranging({ kind: "group" }),
  enabled: canRearrange,
};

export const ungroup: Action = {
  label: "Ungroup",
  icon: Ungroup,
  shortcut: "Ctrl+Shift+G",
  ...arranging({ kind: "ungroup" }),
  enabled: canRearrange,
};

function alignments(axis: Axis): Record<Edge, Action> {
  function align(edge: Edge): Action {
    const label = `${axis.toUpperCase()}: ${EDGES[edge]}`;
    return { label, longLabel: `Align on ${label}`, ...arranging({ kind: "align", axis, edge }, 2) };
  }
  return { min: align("min"), center: align("center"), max: align("max") };
}

function along(axis: Axis): Action {
  const label = `Along ${axis.toUpperCase()}`;
  return { label, longLabel: `Distribute along ${axis.toUpperCase()}`, ...arranging({ kind: "distribute", axis }, 3) };
}

export const align = { x: alignments("x"), y: alignments("y"), z: alignments("z") };
export const distribute = { x: along("x"), y: along("y"), z: along("z") };
