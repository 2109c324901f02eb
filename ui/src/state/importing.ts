import { signal } from "@preact/signals";
import { call, upload } from "../api/client";
import type { AssetId } from "../api/generated";
import { send } from "../api/view";
import { chooseFiles, type LocalFile } from "../lib/files";
import { openFolder } from "./assets";
import { home } from "./session";
import { notify } from "./toasts";
import { viewportPixel } from "./viewport";

/** What becomes of imported files. */
export interface Destination {
  folder: string;
  /** Whether they go into the scene too: at a pixel of the viewport, or else in its middle. */
  place: boolean;
  at?: [number, number] | null;
  replace?: AssetId;
}

export const uploading = signal<{ task: string; cancel: () => void } | null>(null);

function randomHex(): string {
  const bytes = crypto.getRandomValues(new Uint8Array(8));
  return [...bytes].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** For files that are dropped at a point of the page. */
export function destinationAt(x: number, y: number): Destination {
  const folder = document.elementFromPoint(x, y)?.closest<HTMLElement>("[data-folder]")?.dataset.folder;
  if (folder !== undefined) return { folder, place: false };
  return { folder: openFolder.value, place: true, at: viewportPixel(x, y) };
}

export function importPaths(files: string[], { at = null, ...destination }: Destination) {
  if (files.length > 0 && !send({ type: "import", files, at, ...destination })) {
    notify("error", "Nothing was imported, because the connection to Weft is lost.");
  }
}

export async function importFiles(files: LocalFile[], destination: Destination) {
  const batch = randomHex();
  const abort = new AbortController();
  const paths: string[] = [];
  try {
    for (const { path, file } of files) {
      const progress = files.length > 1 ? ` (${paths.length + 1} of ${files.length})` : "";
      uploading.value = { task: `Reading ${file.name}${progress}`, cancel: () => abort.abort() };
      paths.push(await upload(batch, path, file, abort.signal));
    }
    importPaths(paths, destination);
  } catch (error) {
    if (!abort.signal.aborted) throw error;
  } finally {
    uploading.value = null;
  }
}

export async function chooseAndImport(destination: Destination, kind: "files" | "folder" = "files") {
  const what = kind === "folder" ? kind : "models";
  if (home.value?.nativeDialogs) importPaths(await call("pick", { what }), destination);
  else await importFiles(await chooseFiles(kind), destination);
}
