import { batch, computed, signal } from "@preact/signals";
import { call, messageOf } from "../api/client";
import type { Revision, ScenarioReport } from "../api/generated";
import { send } from "../api/view";
import { showPanel } from "./layout";
import { status, workspaceName } from "./project";
import { refetch } from "./query";

/** How a scenario last went. It has a report, or else the reason why it could not be run. */
export interface Outcome {
  revision: Revision | undefined;
  report?: ScenarioReport;
  error?: string;
}

/** By file. */
export const outcomes = signal<Record<string, Outcome>>({});
/** The files that are still to finish. The first is running. */
export const queue = signal<string[]>([]);
export const isRunningAny = computed(() => queue.value.length > 0);

let isSaving = false;
/** Rises when the project closes, so that a late answer is not taken for one about the next. */
let generation = 0;

async function runOne(file: string): Promise<Outcome> {
  const revision = status.value?.revision;
  return call("runScenarios", { scenarios: [file] }, { workspace: workspaceName.value }).then(
    ({ reports }) => ({ revision, report: reports[0] }),
    (error) => ({ revision, error: messageOf(error) }),
  );
}

/** One at a time, so that each result shows as it comes and the rest can be called off. */
export async function run(files: string[]) {
  const [wasRunning, began] = [isRunningAny.value, generation];
  queue.value = [...new Set([...queue.value, ...files])];
  if (wasRunning) return;
  for (let [file] = queue.value; file !== undefined; [file] = queue.value) {
    const finished = { [file]: await runOne(file) };
    if (generation !== began) return;
    batch(() => {
      outcomes.value = { ...outcomes.value, ...finished };
      queue.value = queue.value.slice(1);
    });
  }
}

export async function runAll() {
  const { scenarios } = await call("listScenarios", {});
  refetch();
  await run(scenarios.map(({ file }) => file));
}

/** The one that is running goes on to its end. */
export function skipQueued() {
  queue.value = queue.value.slice(0, 1);
}

export function saveScenario(name: string) {
  isSaving = send({ type: "saveScenario", name });
  if (!isSaving) throw new Error("Nothing was saved, because the connection to Weft is lost.");
}

/** A scenario is a plain file and no change, so only a notice tells that one has been saved. */
export function noticeScenarios() {
  if (!isSaving) return;
  isSaving = false;
  showPanel("bottom", "scenarios");
  refetch();
}

export function forgetScenarios() {
  generation++;
  outcomes.value = {};
  queue.value = [];
}
