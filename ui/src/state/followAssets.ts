import { computed } from "@preact/signals";
import { TOP } from "../lib/folders";
import { expectedFields } from "./assetEdits";
import { goToFolder, keptFolders, leaveAssets } from "./assets";
import { assets, reported, workspaceName } from "./project";
import { toasts } from "./toasts";
import { canvas } from "./viewport";

/** A press that travels further orbits, and leaves a material in the inspector to be seen from another side. */
const CLICK_PIXELS = 4;

const activeEntity = computed(() => reported.value.active?.id);

/** Rust says nothing when the entity that is clicked was selected already. */
function leaveOnViewportClick(): () => void {
  const listening = new AbortController();
  const options = { signal: listening.signal };
  let press: PointerEvent | null = null;

  function release({ button, clientX, clientY }: PointerEvent) {
    if (press && button === 0 && Math.hypot(clientX - press.clientX, clientY - press.clientY) < CLICK_PIXELS) {
      leaveAssets();
    }
    press = null;
  }

  canvas.current?.addEventListener("pointerdown", (event) => (press = event), options);
  canvas.current?.addEventListener("pointerup", release, options);
  return () => listening.abort();
}

/** Keeps the asset browser's own state in step with the project until the returned function is called. */
export function followAssets(): () => void {
  const forgetExpected = () => void (expectedFields.value = []);
  const stops = [
    leaveOnViewportClick(),
    activeEntity.subscribe((entity) => entity && leaveAssets()),
    workspaceName.subscribe(() => (keptFolders.value = [])),
    assets.subscribe(forgetExpected),
    // A refused edit is answered by a notice alone.
    toasts.subscribe(forgetExpected),
  ];
  return () => {
    stops.forEach((stop) => stop());
    leaveAssets();
    goToFolder(TOP);
  };
}
