import { computed } from "@preact/signals";
import { call } from "../api/client";
import { home } from "./session";
import { notifyError } from "./toasts";

/** This person's, in every project. What a page stores itself goes by its port, and so by the project. */
export const preferences = computed(() => home.value?.preferences ?? {});

let lastSave: Promise<unknown> = Promise.resolve();

/** Null forgets it. */
export function prefer(name: string, value: string | null) {
  if (!home.value) return;
  const others = Object.entries(home.value.preferences).filter(([other]) => other !== name);
  home.value = { ...home.value, preferences: Object.fromEntries(value === null ? others : [...others, [name, value]]) };
  lastSave = lastSave.then(() => call("prefer", { name, value })).catch(notifyError);
}
