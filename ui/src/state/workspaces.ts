import { computed, signal } from "@preact/signals";
import { call } from "../api/client";
import type { Comparison, Side, Way, WorkspaceReport } from "../api/generated";
import { showPanel } from "./layout";
import { workspaceName } from "./project";
import { watch } from "./query";

export const workspaces = signal<WorkspaceReport[]>([]);
export const workspaceNamed = (name: string | null | undefined) => workspaces.value.find((it) => it.name === name);
export const workspace = computed(() => workspaceNamed(workspaceName.value));

export interface Subject {
  workspace: string;
  way: Way;
}

/** What the review panel is about. */
export const reviewing = signal<Subject | null>(null);
/** What the review panel shows now, and the sides chosen in it. Null while it is closed or loading. */
export const shownReview = signal<(Subject & { comparison: Comparison; choices: Record<string, Side> }) | null>(null);
/** The sides chosen in each review, by `keyOf`. They outlast the panel, so that a look at the inspector loses none. */
export const chosenSides = signal<Record<string, Record<string, Side>>>({});
export const keyOf = ({ way, workspace }: Subject) => `${way} ${workspace}`;
export const mergeUnderway = signal(false);
/** The workspace merged last from this page. One that was never submitted has no review to say so. */
export const lastMerged = signal<string | null>(null);

export function openReview(workspace: string, way: Way = "merge") {
  reviewing.value = { workspace, way };
  showPanel("right", "review");
}

export function followWorkspaces(): () => void {
  const stop = watch(
    () => call("listWorkspaces", {}),
    ({ data }) => data && (workspaces.value = data.workspaces),
  );
  return () => {
    stop();
    workspaces.value = [];
    reviewing.value = null;
    lastMerged.value = null;
    chosenSides.value = {};
  };
}
