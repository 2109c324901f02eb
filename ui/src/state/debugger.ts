import { batch, computed, effect, signal, untracked } from "@preact/signals";
import { call, messageOf } from "../api/client";
import type { Probe, Resume, RuntimeEntry, RuntimeMode, RuntimeReport, StackFrame } from "../api/generated";
import { send } from "../api/view";
import { breakpoints, forgetBreakpoints } from "./breakpoints";
import { showPanel } from "./layout";
import { game } from "./play";
import { connected } from "./project";
import { openScript, scriptWithModule } from "./scripts";
import { stored } from "./stored";
import { notifyError } from "./toasts";

const POLL_MS = 250;

/** A game elsewhere that is being debugged. With none, it is the one in this viewport. */
export const attached = signal<RuntimeEntry | null>(null);
export const runtime = computed(() => attached.value?.id ?? game.value?.runtime ?? null);
export const report = signal<RuntimeReport | null>(null);
/** Why the game does not answer. */
export const silence = signal<string | null>(null);

/** For the games in this viewport. */
export const ownMode = stored<RuntimeMode>("debug.mode", "off");
export const showsTimings = stored<boolean>("debug.timings", false);
export const mode = computed(() => (attached.value ? (report.value?.mode ?? "off") : ownMode.value));

const stopId = computed(() => report.value?.stop?.id);
/** It changes only with the stop, and not with each report. */
export const stop = computed(() => (stopId.value === undefined ? null : (report.peek()?.stop ?? null)));
export const frameIndex = signal(0);
export const frame = computed(() => stop.value?.frames[frameIndex.value] ?? null);
/** How many parts of the page show what the game says. */
export const audience = signal(0);

let [asked, answered] = [0, 0];

/** Asks the game that is being debugged, and shows what it says of itself. */
export async function probe(question: Probe): Promise<RuntimeReport> {
  const [id, number] = [runtime.peek(), ++asked];
  if (id === null) throw new Error("No game is running.");
  const answer = await call("probeRuntime", { runtime: id, probe: question });
  if (number > answered && id === runtime.peek()) {
    answered = number;
    batch(() => {
      report.value = answer;
      silence.value = null;
    });
  }
  return answer;
}

/** Calls `ask` again and again, one at a time, until the returned function is called. */
export function poll(ask: () => Promise<unknown>, everyMs = POLL_MS): () => void {
  let timer: number | undefined;
  let isStopped = false;
  async function run() {
    const start = performance.now();
    await ask().catch(() => undefined);
    if (!isStopped) timer = window.setTimeout(() => void run(), Math.max(everyMs, 2 * (performance.now() - start)));
  }
  void untracked(run);
  return () => {
    isStopped = true;
    clearTimeout(timer);
  };
}

export function setMode(mode: RuntimeMode) {
  if (attached.value) probe({ kind: "mode", mode }).catch(notifyError);
  else ownMode.value = mode;
}

export async function goOn(how: Resume) {
  if (stop.value) await probe({ kind: "continue", stop: stop.value.id, how });
}

export function showFrame(index: number) {
  frameIndex.value = index;
  const shown = stop.value?.frames[index];
  if (shown) reveal(shown);
}

function reveal({ module, line, step }: StackFrame) {
  const script = scriptWithModule(module);
  if (script) openScript(script.id, line);
  if (step && !attached.value) send({ type: "select", entity: step, mode: "replace" });
}

const ownStop = computed(() => game.value?.stop);
const ownRuntime = computed(() => game.value?.runtime);
const hasBreakpoints = computed(() => breakpoints.value.scripts.length + breakpoints.value.steps.length > 0);

/** Until the returned function is called. */
export function followDebugger(): () => void {
  const stops = [
    effect(() => void (connected.value && send({ type: "breakpoints", breakpoints: breakpoints.value }))),
    effect(() => {
      const mode = ownMode.value === "off" && showsTimings.value ? "observe" : ownMode.value;
      if (connected.value) send({ type: "debugMode", mode });
    }),
    effect(() => {
      if (runtime.value !== undefined) report.value = silence.value = null;
    }),
    effect(() => {
      if (attached.value && hasBreakpoints.value)
        probe({ kind: "breakpoints", ...breakpoints.value }).catch(notifyError);
    }),
    effect(() => {
      const id = attached.value?.id;
      if (!id || !hasBreakpoints.value) return;
      // A game that nobody is looking at must not stay stopped.
      return () => {
        const ask = (probe: Probe) => call("probeRuntime", { runtime: id, probe });
        ask({ kind: "breakpoints", scripts: [], steps: [] })
          .then(({ stop }) => stop && ask({ kind: "continue", stop: stop.id, how: "continue" }))
          .catch(() => undefined);
      };
    }),
    effect(() => {
      const isWanted = ownStop.value ?? (audience.value > 0 || hasBreakpoints.value || stop.value);
      if (runtime.value === null || !isWanted) return;
      return poll(() => probe({ kind: "status" }).catch((error) => (silence.value = messageOf(error))));
    }),
    effect(() => {
      if (ownRuntime.value) attached.value = null;
    }),
    effect(() => {
      const first = stop.value?.frames[0];
      if (!first) return;
      untracked(() => {
        showFrame(0);
        showPanel("bottom", first.step ? "sequences" : "debug");
      });
    }),
  ];
  return () => {
    stops.forEach((stop) => stop());
    attached.value = report.value = null;
    forgetBreakpoints();
  };
}
