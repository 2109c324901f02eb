import {
  ArrowDown,
  ArrowUp,
  ClipboardPaste,
  Copy,
  CopyPlus,
  IndentDecrease,
  IndentIncrease,
  Pencil,
  PowerOff,
  Redo2,
  Scissors,
  Search,
  Trash2,
  Undo2,
} from "lucide-preact";
import type { DropPlace, EntityId } from "../api/generated";
import { send } from "../api/view";
import { renaming, siblingRow } from "../panels/outliner/rows";
import { leaveAssets, subjects } from "../state/assets";
import { commenting } from "../state/comments";
import { apply } from "../state/edits";
import { showPanel } from "../state/layout";
import { isPlaying, playSteps } from "../state/play";
import { canEdit, canEditEntity, connected, inspected, isPart, lens, outline, status } from "../state/project";
import { wantsSearch } from "../state/search";
import { notify } from "../state/toasts";
import type { Action } from "./action";

// F2, Ctrl+D and Delete are about whichever was chosen last: assets or entities.
export const canEditSelection = () => canEditEntity.value && inspected.value.count > 0 && subjects.value.length === 0;
export const canRearrange = () => canEditSelection() && !isPart.value;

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

export const cut: Action = {
  label: "Cut",
  icon: Scissors,
  shortcut: "Ctrl+X",
  enabled: canRearrange,
  run: () => send({ type: "cut" }),
};

export const copy: Action = {
  label: "Copy",
  icon: Copy,
  shortcut: "Ctrl+C",
  enabled: () => connected.value && inspected.value.count > 0,
  run: () => send({ type: "copy" }),
};

export const paste: Action = {
  label: "Paste",
  icon: ClipboardPaste,
  shortcut: "Ctrl+V",
  enabled: () => canEdit.value,
  run() {
    leaveAssets();
    send({ type: "paste" });
  },
};

export const deactivate: Action = {
  label: "Deactivate",
  longLabel: "Deactivate: leave it out of the scene, for everyone",
  icon: PowerOff,
  enabled: () => canEditEntity.value && inspected.value.count === 1 && Boolean(inspected.value.active?.parent),
  run() {
    const { active } = inspected.value;
    if (active && apply(`Deactivate ${active.name}`, { op: "activate", entity: active.id, active: false })) {
      notify("info", `To bring ${active.name} back, select its parent and look under Inactive children.`);
    }
  },
};

function rehanging(target: () => EntityId | undefined, place: DropPlace) {
  return {
    enabled: () => canRearrange() && target() !== undefined,
    run: () => send({ type: "rehang", target: target()!, place }),
  };
}

export const moveUp: Action = {
  label: "Move up the list",
  icon: ArrowUp,
  shortcut: "Ctrl+ArrowUp",
  ...rehanging(() => siblingRow(-1)?.id, "before"),
};

export const moveDown: Action = {
  label: "Move down the list",
  icon: ArrowDown,
  shortcut: "Ctrl+ArrowDown",
  ...rehanging(() => siblingRow(1)?.id, "after"),
};

export const moveIn: Action = {
  label: "Move into the entity above",
  icon: IndentIncrease,
  shortcut: "Ctrl+]",
  ...rehanging(() => siblingRow(-1)?.id, "inside"),
};

export const moveOut: Action = {
  label: "Move out of its parent",
  icon: IndentDecrease,
  shortcut: "Ctrl+[",
  ...rehanging(() => outline.value.parent ?? undefined, "after"),
};

export const find: Action = {
  label: "Find an entity",
  icon: Search,
  shortcut: "F3",
  whileTyping: true,
  run() {
    showPanel("left", "outliner");
    wantsSearch.value = true;
  },
};

export const selectAll: Action = {
  label: "Select all",
  shortcut: "Ctrl+A",
  run() {
    leaveAssets();
    send({ type: "selectAll" });
  },
};

export const deselect: Action = {
  label: "Select nothing",
  shortcut: "Escape",
  enabled: () => lens.value === null && commenting.value === null,
  run: () => (subjects.value.length > 0 ? leaveAssets() : send({ type: "cancel" })),
};
