import { signal } from "@preact/signals";
import { call } from "../api/client";

/** Whether the viewport has the whole screen. */
export const isFullScreen = signal(false);

export async function setFullScreen(on: boolean) {
  if (on === isFullScreen.value) return;
  isFullScreen.value = on;
  if (window.isDesktop) await call("fullScreen", { on });
  // Where a browser refuses, the viewport still has the whole page.
  else await (on ? document.documentElement.requestFullscreen() : document.exitFullscreen()).catch(() => undefined);
}

document.addEventListener("fullscreenchange", () => (isFullScreen.value = document.fullscreenElement !== null));
