import { droppedFiles } from "../lib/files";
import { destinationAt, importFiles } from "../state/importing";
import { dropFolder } from "../state/overlays";
import { canEdit } from "../state/project";
import { home } from "../state/session";
import { notifyError } from "../state/toasts";
import { dropHint } from "../state/viewport";

function accepts(event: DragEvent): boolean {
  return canEdit.value && event.dataTransfer?.types.includes("Files") === true;
}

function hideHints() {
  dropHint.value = null;
  dropFolder.value = null;
}

/** Handlers that import the files dropped on an element. */
export const fileDrop = {
  onDragOver(event: DragEvent) {
    if (!accepts(event)) return;
    const { folder, place } = destinationAt(event.clientX, event.clientY);
    dropHint.value = place ? "Drop to import" : null;
    dropFolder.value = place ? null : folder;
  },
  onDragLeave: hideHints,
  onDrop(event: DragEvent) {
    hideHints();
    // The desktop window reports its drops itself, with paths that need no upload.
    if (!accepts(event) || !event.dataTransfer || home.value?.nativeDialogs) return;
    const destination = destinationAt(event.clientX, event.clientY);
    droppedFiles(event.dataTransfer)
      .then((files) => importFiles(files, destination))
      .catch(notifyError);
  },
};
