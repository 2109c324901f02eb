import { signal } from "@preact/signals";
import { ApiError, call } from "../api/client";
import type { HomeReport, Opened, Profile } from "../api/generated";
import { token } from "../api/token";
import { closeDialog } from "./overlays";

export const home = signal<HomeReport | null>(null);
export const access = signal<"asking" | "granted" | "refused" | "unreachable">(token ? "asking" : "refused");

export async function refreshHome() {
  if (!token) return;
  try {
    home.value = await call("home", {});
    access.value = "granted";
  } catch (error) {
    const refused = error instanceof ApiError && (error.status === 401 || error.status === 403);
    access.value = refused ? "refused" : "unreachable";
  }
}

export async function enterProject(opening: Promise<Opened>) {
  const { url } = await opening;
  if (url) location.assign(url);
  else await refreshHome();
  closeDialog();
}

export async function closeProject() {
  await call("closeProject", {});
  await refreshHome();
}

let lastSave: Promise<unknown> = Promise.resolve();

/** Saves run in turn, so that a new name and a new colour given together do not undo each other. */
export function changeProfile(change: Partial<Profile>): Promise<void> {
  const save = lastSave.then(async () => {
    if (!home.value) return;
    const profile = await call("setProfile", { ...home.value.profile, ...change });
    home.value = { ...home.value, profile };
  });
  lastSave = save.catch(() => undefined);
  return save;
}
