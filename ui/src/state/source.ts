import { batch, computed, signal } from "@preact/signals";
import { call, messageOf, type Target } from "../api/client";
import type { LayerId, LayerReport } from "../api/generated";
import { editTarget } from "./layers";
import { docks, showPanel } from "./layout";
import { here, place } from "./place";
import { layers, status } from "./project";
import { notify } from "./toasts";

const LARGEST_BYTES = 2_000_000;

/** A layer's file, in one workspace of one project. */
export interface SourceFile {
  key: string;
  path: string;
  project: string | undefined;
  target: Target;
  layer: LayerId;
}

export interface Problem {
  line: number | null;
  message: string;
}

/** What Rust said of a text. */
export interface Verdict {
  text: string;
  problem: Problem | null;
  warnings: string[];
}

/** Text that has not been applied. Rust applies its difference from `base`, so what others did meanwhile stays. */
export interface Draft {
  file: SourceFile;
  base: string;
  text: string;
  verdict?: Verdict;
}

/** These outlast the panel, the scene and even the open project. */
const allDrafts = signal<Draft[]>([]);
const chosen = signal<{ place: string; key: string } | null>(null);

/** The text that the project had for a file when last asked. */
export const latest = signal<{ key: string; text?: string; error?: string } | null>(null);
export const applying = signal(false);
export const drafts = computed(() => allDrafts.value.filter(({ file }) => file.project === status.value?.folder));
export const hasAnyDraft = computed(() => allDrafts.value.length > 0);
export const isSourceShown = computed(() => docks.bottom.panel.value === "source" && !docks.bottom.collapsed.value);

function fileOf(layer: LayerReport): SourceFile {
  const [project, target] = [status.value?.folder, here()];
  // A variant is written inside its prefab's file.
  const id = layer.set === null ? layer.id : (target.scene ?? layer.id);
  return { key: JSON.stringify([project, target.workspace, id]), path: layer.file, project, target, layer: id };
}

/** The open scene's files, and then any other with a draft, even if its layer is gone. */
export const files = computed(() => {
  const own = layers.value.filter(({ set }) => set === null).map(fileOf);
  const others = drafts.value.map(({ file }) => file).filter(({ key }) => !own.some((file) => file.key === key));
  return [...own, ...others];
});

/** The edit target's file, until another is chosen or typed in. */
export const shownFile = computed(() => {
  const key = chosen.value?.place === place.value ? chosen.value.key : null;
  return files.value.find((file) => file.key === key) ?? (editTarget.value && fileOf(editTarget.value));
});

export const draftOf = (key: string | undefined) => drafts.value.find(({ file }) => file.key === key);
export const shownDraft = computed(() => draftOf(shownFile.value?.key));

export function chooseFile(key: string) {
  chosen.value = { place: place.value, key };
}

export function showSource(layer: LayerReport) {
  chooseFile(fileOf(layer).key);
  showPanel("bottom", "source");
}

function setDraft(key: string, draft: Draft | null) {
  allDrafts.value = [...allDrafts.value.filter(({ file }) => file.key !== key), ...(draft ? [draft] : [])];
}

export function readFile({ key, layer, target }: SourceFile) {
  return call("readSource", { layer, limit: LARGEST_BYTES }, target).then(
    ({ text }) => ({ key, text }),
    (error) => ({ key, error: messageOf(error) }),
  );
}

/** `before` gives the text that was on screen before this keystroke. */
export function typeIn(file: SourceFile, text: string, before: () => string) {
  const draft = draftOf(file.key) ?? { file, base: before() };
  batch(() => {
    chooseFile(file.key);
    setDraft(file.key, text === draft.base ? null : { ...draft, text });
  });
}

async function write({ file, base, text }: Draft, check: boolean): Promise<Verdict> {
  const verdict = await call("writeSource", { layer: file.layer, base, text, check }, file.target).then(
    ({ error, warnings }) => ({ text, problem: error, warnings }),
    (error) => ({ text, problem: { line: null, message: messageOf(error) }, warnings: [] }),
  );
  const draft = draftOf(file.key);
  if (draft?.text === text) setDraft(file.key, { ...draft, verdict });
  return verdict;
}

export function checkDraft(draft: Draft) {
  return write(draft, true);
}

export async function applyDraft() {
  const draft = shownDraft.value;
  if (!draft) return;
  applying.value = true;
  const { problem, warnings } = await write(draft, false);
  // Weft writes the layer in its own way, with ids for new prims, and that is what the next edit must start from.
  const written = problem ? null : await readFile(draft.file);
  batch(() => {
    applying.value = false;
    if (problem?.line === null) notify("error", `Nothing was applied: ${problem.message}`);
    if (!written) return;
    if (shownFile.value?.key === written.key) latest.value = written;
    setDraft(written.key, null);
    warnings.forEach((warning) => notify("warning", warning));
  });
}

export function discardDraft() {
  if (shownFile.value) setDraft(shownFile.value.key, null);
}
