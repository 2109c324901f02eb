import { signal } from "@preact/signals";
import { call, upload } from "../api/client";
import { send } from "../api/view";
import { chooseFiles, type LocalFile } from "../lib/files";
import { home } from "./session";
import { notify } from "./toasts";

export const uploading = signal<{ task: string; cancel: () => void } | null>(null);

function randomHex(): string {
  const bytes = crypto.getRandomValues(new Uint8Array(8));
  return [...bytes].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

function importPaths(files: string[], at: [number, number] | null) {
  if (files.length > 0 && !send({ type: "import", files, at })) {
    notify("error", "Nothing was imported, because the connection to Weft is lost.");
  }
}

export async function importFiles(files: LocalFile[], at: [number, number] | null) {
  const batch = randomHex();
  const abort = new AbortController();
  const paths: string[] = [];
  try {
    for (const { path, file } of files) {
      const progress = files.length > 1 ? ` (${paths.length + 1} of ${files.length})` : "";
      uploading.value = { task: `Reading ${file.name}${progress}`, cancel: () => abort.abort() };
      paths.push(await upload(batch, path, file, abort.signal));
    }
    importPaths(paths, at);
  } catch (error) {
    if (!abort.signal.aborted) throw error;
  } finally {
    uploading.value = null;
  }
}

export async function chooseModels() {
  if (home.value?.nativeDialogs) importPaths(await call("pick", { what: "models" }), null);
  else await importFiles(await chooseFiles(), null);
}
