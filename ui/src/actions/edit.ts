import { CopyPlus, EyeOff, IndentDecrease, IndentIncrease, Pencil, Redo2, Trash2, Undo2 } from "lucide-preact";
import { send } from "../api/view";
import { renaming, reparent, siblingAbove } from "../panels/outliner/rows";
import { leaveAssets, subjects } from "../state/assets";
import { commenting } from "../state/comments";
import { apply } from "../state/edits";
import { showPanel } from "../state/layout";
import { isPlaying, playSteps } from "../state/play";
import { canEdit, canEditEntity, inspected, isPart, lens, outline, status } from "../state/project";
import { notify } from "../state/toasts";
import type { Action } from "./action";

// F2, Ctrl+D and Delete are about whichever was chosen last: assets or entities.
const canEditSelection = () => canEditEntity.value && inspected.value.count > 0 && subjects.value.length === 0;
const canRearrange = () => canEditSelection() && !isPart.value;

function grandparentPath(): string | undefined {
  return inspected.value.active?.parent?.replace(/\/[^/]*$/, "") || undefined;
}

function step(
  type: "undo" | "redo",
  verb: string,
  icon: Action["icon"],
  shortcut: string,
  otherShortcut?: string,
): Action {
  const next = () => (isPlaying.value ? playSteps[type].value : status.value?.[type]);
  return {
    get label() {
      const label = next();
      return label ? `${verb} “${label}”` : verb;
    },
    icon,
    shortcut,
    otherShortcut,
    whileTyping: "untouched",
    enabled: () => canEdit.value && Boolean(next()),
    run: () => send({ type }),
  };
}

export const undo = step("undo", "Undo", Undo2, "Ctrl+Z");
export const redo = step("redo", "Redo", Redo2, "Ctrl+Shift+Z", "Ctrl+Y");

export const rename: Action = {
  label: "Rename",
  icon: Pencil,
  shortcut: "F2",
  enabled: () => canRearrange() && outline.value.focus !== null,
  run() {
    showPanel("left", "outliner");
    renaming.value = inspected.value.active?.id ?? null;
  },
};

export const duplicate: Action = {
  label: "Duplicate",
  icon: CopyPlus,
  shortcut: "Ctrl+D",
  enabled: canRearrange,
  run: () => send({ type: "duplicate" }),
};

export const remove: Action = {
  label: "Delete",
  icon: Trash2,
  shortcut: "Delete",
  enabled: canEditSelection,
  run: () => send({ type: "delete" }),
};

export const hide: Action = {
  label: "Hide",
  icon: EyeOff,
  enabled: () => canEditEntity.value && inspected.value.count === 1 && Boolean(inspected.value.active?.parent),
  run() {
    const { active } = inspected.value;
    if (active && apply(`Hide ${active.name}`, { op: "activate", entity: active.id, active: false })) {
      notify("info", `To show ${active.name} again, select its parent and look under Hidden children.`);
    }
  },
};

export const moveIn: Action = {
  label: "Move into the entity above",
  icon: IndentIncrease,
  shortcut: "Ctrl+]",
  enabled: () => canRearrange() && siblingAbove() !== undefined,
  run() {
    const parent = siblingAbove();
    if (parent) reparent(parent.id);
  },
};

export const moveOut: Action = {
  label: "Move out of its parent",
  icon: IndentDecrease,
  shortcut: "Ctrl+[",
  enabled: () => canRearrange() && grandparentPath() !== undefined,
  run() {
    const parent = grandparentPath();
    if (parent) reparent(parent);
  },
};

export const deselect: Action = {
  label: "Select nothing",
  shortcut: "Escape",
  enabled: () => lens.value === null && commenting.value === null,
  run: () => (subjects.value.length > 0 ? leaveAssets() : send({ type: "cancel" })),
};
