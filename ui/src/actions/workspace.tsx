import {
  Archive,
  ArchiveRestore,
  ArrowDownToLine,
  ArrowLeftRight,
  GitBranch,
  GitBranchPlus,
  GitCompareArrows,
  GitMerge,
  MessageSquareWarning,
  Send,
  Undo2,
} from "lucide-preact";
import { call } from "../api/client";
import { NewWorkspaceDialog } from "../dialogs/NewWorkspaceDialog";
import { Palette } from "../dialogs/Palette";
import { TextDialog } from "../dialogs/TextDialog";
import { counted } from "../lib/words";
import { stopLooking } from "../state/history";
import { showPanel } from "../state/layout";
import { openDialog } from "../state/overlays";
import { finishTyping, goToWorkspace, here } from "../state/place";
import { archived, canWrite, connected, isEditor, workspaceName } from "../state/project";
import { notify } from "../state/toasts";
import {
  chosenSides,
  keyOf,
  lastMerged,
  mergeUnderway,
  openReview,
  shownReview,
  workspace,
  workspaceNamed,
  workspaces,
} from "../state/workspaces";
import type { Action } from "./action";

const hasParent = () => Boolean(workspace.value?.parent);

export function switches(): Action[] {
  return workspaces.value
    .filter(({ name }) => name !== workspaceName.value)
    .map(({ name, archived }) => ({
      label: `Switch to ${name}${archived ? " (archived)" : ""}`,
      icon: archived ? Archive : GitBranch,
      enabled: () => connected.value,
      run: () => goToWorkspace(name),
    }));
}

export const choose: Action = {
  label: "Switch workspace…",
  icon: ArrowLeftRight,
  enabled: () => connected.value && workspaces.value.length > 1,
  run: () => openDialog(<Palette actions={switches()} />),
};

export const create: Action = {
  label: "New workspace…",
  icon: GitBranchPlus,
  enabled: () => isEditor.value,
  run: () => openDialog(<NewWorkspaceDialog />),
};

export const update: Action = {
  get label() {
    return `Update from ${workspace.value?.parent ?? "the parent"}`;
  },
  icon: ArrowDownToLine,
  enabled: () => canWrite.value && Boolean(workspace.value?.behind),
  async run() {
    finishTyping();
    const target = here();
    const { workspace, parent, conflicts, revision } = await call("diffWorkspace", { way: "update", limit: 0 }, target);
    if (conflicts.length > 0) return openReview(workspace, "update");
    await call("mergeWorkspace", { way: "update", settlement: {}, revision }, target);
    notify("info", `${workspace} is up to date with ${parent}.`);
  },
};

export function askForReview(workspace: string) {
  openDialog(
    <TextDialog
      long
      title={`Submit ${workspace} for review`}
      label="What did you change?"
      help="The other editors find it in their inbox. You can keep working meanwhile."
      verb="Submit"
      onSubmit={(text) => call("submitWorkspace", { text }, { workspace }).then(() => openReview(workspace))}
    />,
  );
}

export const submit: Action = {
  label: "Submit for review…",
  icon: Send,
  enabled: () => canWrite.value && hasParent(),
  run: () => workspace.value && askForReview(workspace.value.name),
};

export const review: Action = {
  label: "Review changes",
  icon: GitCompareArrows,
  run: () => (workspace.value?.parent ? openReview(workspace.value.name) : showPanel("right", "review")),
};

export const archive: Action = {
  label: "Archive workspace",
  icon: Archive,
  enabled: () => canWrite.value && hasParent(),
  async run() {
    finishTyping();
    const { name } = await call("archiveWorkspace", { archived: true }, here());
    notify("info", `${name} is archived. Its work is kept, and it is still in the list of workspaces.`);
  },
};

export const unarchive: Action = {
  label: "Unarchive workspace",
  icon: ArchiveRestore,
  enabled: () => isEditor.value && archived.value,
  run: () => call("archiveWorkspace", { archived: false }, here()),
};

const reviewed = () => workspaceNamed(shownReview.value?.workspace);

/** Changes that cancel out leave nothing to show, and a review to close all the same. */
export function hasWorkToBring(): boolean {
  const shown = shownReview.value;
  if (!shown) return false;
  return shown.comparison.total > 0 || Boolean(shown.way === "merge" ? reviewed()?.ahead : reviewed()?.behind);
}

export const merge: Action = {
  get label() {
    return shownReview.value?.way === "update" ? "Finish the update" : "Approve and merge";
  },
  icon: GitMerge,
  enabled() {
    if (!shownReview.value || !isEditor.value || mergeUnderway.value || !hasWorkToBring()) return false;
    const { comparison, choices, way } = shownReview.value;
    const into = workspaceNamed(way === "merge" ? comparison.parent : comparison.workspace);
    return !into?.archived && comparison.conflicts.every(({ id }) => id in choices);
  },
  async run() {
    if (!shownReview.value) return;
    const { workspace, way, choices, comparison } = shownReview.value;
    const { revision, parent } = comparison;
    mergeUnderway.value = true;
    try {
      await call("mergeWorkspace", { way, settlement: { choices }, revision }, { workspace });
    } finally {
      mergeUnderway.value = false;
    }
    chosenSides.value = { ...chosenSides.value, [keyOf({ workspace, way })]: {} };
    stopLooking();
    if (way === "merge") lastMerged.value = workspace;
    else openReview(workspace);
    notify(
      "info",
      way === "merge" ? `Merged ${workspace} into ${parent}.` : `${workspace} is up to date with ${parent}.`,
    );
  },
};

export const requestChanges: Action = {
  label: "Ask for changes…",
  icon: MessageSquareWarning,
  enabled: () => isEditor.value && shownReview.value?.way === "merge" && reviewed()?.review?.state === "open",
  run() {
    const workspace = reviewed()?.name;
    openDialog(
      <TextDialog
        long
        title={`Ask for changes to ${workspace}`}
        label="What should change?"
        help="Whoever submitted it finds this in their inbox."
        verb="Ask for changes"
        onSubmit={(text) => call("requestChanges", { text }, { workspace })}
      />,
    );
  },
};

export async function revertMerge(workspace: string | undefined, change?: string) {
  const { kept } = await call("revertMerge", { change }, { workspace });
  stopLooking();
  const rest = kept > 0 ? `, except for ${counted(kept, "field")} written since` : "";
  notify("info", `The merge is reverted${rest}.`);
}

export const revert: Action = {
  label: "Revert merge",
  icon: Undo2,
  enabled() {
    const report = reviewed();
    if (!report || !isEditor.value || shownReview.value?.way !== "merge" || hasWorkToBring()) return false;
    return report.review?.state === "merged" || report.name === lastMerged.value;
  },
  run: () => revertMerge(reviewed()?.name),
};
