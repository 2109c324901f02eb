import {
  ArchiveRestore,
  Box,
  CornerUpRight,
  FileCode2,
  GitBranchPlus,
  History,
  Play,
  Tag,
  TriangleAlert,
  Undo2,
} from "lucide-preact";
import { call } from "../api/client";
import { NewWorkspaceDialog } from "../dialogs/NewWorkspaceDialog";
import { TextDialog } from "../dialogs/TextDialog";
import { commenting } from "../state/comments";
import { past, pastId, stopLooking } from "../state/history";
import { showPanel } from "../state/layout";
import { openDialog } from "../state/overlays";
import { here } from "../state/place";
import { canWrite, inspected, isEditor, lens, openScene, workspaceName } from "../state/project";
import { shownScript } from "../state/scripts";
import { notify } from "../state/toasts";
import type { Action } from "./action";
import { revertMerge } from "./workspace";

export const show: Action = {
  label: "Show history",
  icon: History,
  shortcut: "Ctrl+H",
  run: () => showPanel("right", "history"),
};

export const showConflicts: Action = {
  label: "Show conflicts",
  icon: TriangleAlert,
  run: () => showPanel("bottom", "conflicts"),
};

export const present: Action = {
  label: "Back to the present",
  icon: CornerUpRight,
  shortcut: "Escape",
  enabled: () => lens.value !== null && commenting.value === null,
  run: stopLooking,
};

export const nameVersion: Action = {
  label: "Name this version…",
  icon: Tag,
  enabled: () => isEditor.value && (lens.value === null || past.value !== undefined),
  run() {
    const [target, at] = [here(), past.value];
    openDialog(
      <TextDialog
        title="Name this version"
        label="Version name"
        help={`Everyone sees the name in the history, ${at ? `on “${at.label}”` : "on the latest change"}.`}
        verb="Name version"
        onSubmit={(name) => call("nameVersion", { name, at: at?.id }, target)}
      />,
    );
  },
};

async function restore(what: string, entity?: string) {
  if (!pastId.value) return;
  await call("restore", { at: pastId.value, entity }, { workspace: workspaceName.value, scene: openScene.value });
  stopLooking();
  notify("info", `Restored ${what} as a new change. Undo takes it back.`);
}

export const playVersion: Action = {
  label: "Play it in a window",
  longLabel: "Play this point in history in a window, where no edit moves it",
  icon: Play,
  enabled: () => pastId.value !== null,
  run: () => call("play", { at: pastId.value }, { workspace: here().workspace }),
};

export const restoreScene: Action = {
  label: "Restore the scene",
  icon: ArchiveRestore,
  enabled: () => canWrite.value && pastId.value !== null,
  run: () => restore("the scene"),
};

export const restoreEntity: Action = {
  get label() {
    return `Restore only ${inspected.value.active?.name ?? "the selected entity"}`;
  },
  icon: Box,
  enabled: () => canWrite.value && pastId.value !== null && inspected.value.active !== null,
  run: () => inspected.value.active && restore(inspected.value.active.name, inspected.value.active.id),
};

export const restoreScript: Action = {
  get label() {
    return `Restore only ${shownScript.value?.file ?? "the open script"}`;
  },
  icon: FileCode2,
  enabled: () => canWrite.value && pastId.value !== null && shownScript.value !== undefined,
  run: () => shownScript.value && restore(shownScript.value.file, shownScript.value.file),
};

export const branch: Action = {
  label: "Start a workspace here…",
  icon: GitBranchPlus,
  enabled: () => isEditor.value && past.value !== undefined,
  run: () => openDialog(<NewWorkspaceDialog at={past.value} />),
};

export const revert: Action = {
  label: "Revert this merge",
  icon: Undo2,
  enabled: () => isEditor.value && past.value?.kind === "merge" && !past.value.reverted,
  run: () => past.value && revertMerge(workspaceName.value, past.value.id),
};
