import { droppedFiles } from "../lib/files";
import { importFiles } from "../state/importing";
import { canEdit } from "../state/project";
import { home } from "../state/session";
import { notifyError } from "../state/toasts";
import { dropHint, viewportPixel } from "../state/viewport";

function accepts(event: DragEvent): boolean {
  return canEdit.value && event.dataTransfer?.types.includes("Files") === true;
}

/** Handlers that import the files dropped on an element. */
export const fileDrop = {
  onDragOver(event: DragEvent) {
    if (accepts(event)) dropHint.value = "Drop to import";
  },
  onDragLeave() {
    dropHint.value = null;
  },
  onDrop(event: DragEvent) {
    dropHint.value = null;
    // The desktop window reports its drops itself, with paths that need no upload.
    if (!accepts(event) || !event.dataTransfer || home.value?.nativeDialogs) return;
    const at = viewportPixel(event.clientX, event.clientY);
    droppedFiles(event.dataTransfer)
      .then((files) => importFiles(files, at))
      .catch(notifyError);
  },
};
