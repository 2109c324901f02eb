import { computed, effect, signal } from "@preact/signals";
import { call } from "../api/client";
import { preferences } from "./preferences";
import { notifyError } from "./toasts";

export type Theme = "dark" | "light" | "system";

export const theme = computed(() => preferences.value.theme ?? "dark");

export function followTheme() {
  const query = matchMedia("(prefers-color-scheme: light)");
  const systemIsLight = signal(query.matches);
  query.addEventListener("change", () => (systemIsLight.value = query.matches));
  effect(() => {
    const light = theme.value === "system" ? systemIsLight.value : theme.value === "light";
    document.documentElement.dataset.theme = light ? "light" : "dark";
    if (window.isDesktop) call("darken", { on: !light }).catch(notifyError);
  });
}
