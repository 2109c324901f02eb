import { batch, computed, effect, signal } from "@preact/signals";
import { call } from "../api/client";
import type { ScriptEntry, ScriptHelpReport, ScriptId, ScriptMessage, ViewEvent } from "../api/generated";
import { connected } from "./project";
import { notifyError } from "./toasts";

/** Rust keeps at most 32 open. */
const MOST_TABS = 24;

export type ScriptEvent = Extract<ViewEvent, { script: ScriptId }>;

export const scripts = signal<ScriptEntry[]>([]);
export const scriptHelp = signal<ScriptHelpReport>({ entries: [], examples: [] });
/** Each open script's editor takes its own events. */
export const scriptListeners = new Map<ScriptId, (event: ScriptEvent) => void>();

/** A tab keeps the name that its script last had, because the script may be deleted, or absent from the past. */
export const tabs = signal<ScriptEntry[]>([]);
export const shownTab = signal<ScriptId | null>(null);
export const paneWanted = signal(true);
export const paneShown = computed(() => paneWanted.value && tabs.value.length > 0);
/** The script that the Script menu acts on. */
export const shownScript = computed(() =>
  paneShown.value ? scripts.value.find(({ id }) => id === shownTab.value) : undefined,
);
/** Why each open script does not load, and what it is warned of. */
export const problems = signal<Record<ScriptId, ScriptMessage[]>>({});

/** What an editor is to do as soon as it has its text. */
export const errand = signal<{
  script: ScriptId;
  task: "focus" | "find" | "breakpoint" | "condition" | { line: number };
} | null>(null);

export const scriptName = (module: string) => module.replace(/^scripts\./, "");
export const scriptWithFile = (file: string) => scripts.value.find((script) => script.file === file);
export const scriptWithModule = (module: string) => scripts.value.find((script) => script.module === module);

export function takeScripts(listed: ScriptEntry[]) {
  scripts.value = listed;
  tabs.value = tabs.value.map((tab) => listed.find(({ id }) => id === tab.id) ?? tab);
}

export function openScript(script: ScriptId, line: number | null = null) {
  const entry = [...scripts.value, ...tabs.value].find(({ id }) => id === script);
  if (!entry) return;
  batch(() => {
    if (!tabs.value.some(({ id }) => id === script)) tabs.value = [...tabs.value, entry].slice(-MOST_TABS);
    shownTab.value = script;
    paneWanted.value = true;
    errand.value = { script, task: line === null ? "focus" : { line } };
  });
}

export function closeScript(script: ScriptId) {
  const index = tabs.value.findIndex(({ id }) => id === script);
  batch(() => {
    tabs.value = tabs.value.filter(({ id }) => id !== script);
    if (shownTab.value === script) shownTab.value = (tabs.value[index] ?? tabs.value.at(-1))?.id ?? null;
  });
}

/** The view's list may not have the script yet: it has just been made, or a look elsewhere is about to begin. */
const awaited = signal<string | null>(null);

/** By its id or its module. */
export function openOnceListed(script: string) {
  awaited.value = script;
}

/** Until the returned function is called. */
export function followScripts(): () => void {
  const stops = [
    effect(() => {
      if (connected.value) call("scriptHelp", {}).then((help) => (scriptHelp.value = help), notifyError);
    }),
    effect(() => {
      const script = scripts.value.find(({ id, module }) => id === awaited.value || module === awaited.value);
      if (!script) return;
      awaited.value = null;
      openScript(script.id);
    }),
  ];
  return () => {
    stops.forEach((stop) => stop());
    batch(() => {
      scripts.value = [];
      tabs.value = [];
      shownTab.value = errand.value = awaited.value = null;
    });
  };
}
