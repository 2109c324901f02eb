import { computed, effect, signal } from "@preact/signals";
import { isEnabled, isSubmenu, perform, type Entry, type Submenu } from "../actions/action";
import { chordsOf } from "../actions/keymap";
import { allActions, menus } from "../actions/registry";
import { call } from "../api/client";
import type { NativeEntry, NativeMenu } from "../api/generated";
import { dialog } from "../state/overlays";
import { notifyError } from "../state/toasts";

declare global {
  interface Window {
    /** Set by the desktop window, where it has menus for this page. */
    isDesktop?: boolean;
  }
}

const choices = signal(0);

function describeEntry(entry: Entry): NativeEntry {
  if (isSubmenu(entry)) return { menu: describe(entry) };
  const [id, shortcut] = [String(allActions.indexOf(entry)), chordsOf(entry)[0] ?? null];
  const enabled = isEnabled(entry) && dialog.value === null;
  return { item: { id, label: entry.label, shortcut, enabled, checked: entry.checked?.() ?? null } };
}

function describe({ label, groups }: Submenu): NativeMenu {
  return { label, groups: groups.map((group) => group.map(describeEntry)) };
}

export function menuChosen(id: string) {
  const action = allActions[Number(id)];
  if (action) perform(action);
  // The window turns a mark over by itself, and must be told even if the page keeps it as it was.
  choices.value++;
}

let lastCall: Promise<unknown> = Promise.resolve();
let wanted: NativeMenu[] | null = null;

/** One call at a time, for the latest. */
function show(menus: NativeMenu[]) {
  wanted = menus;
  lastCall = lastCall
    .then(() => {
      const latest = wanted;
      wanted = null;
      return latest && call("showMenus", { menus: latest });
    })
    .catch(notifyError);
}

/** Keeps the desktop window's menus current until the returned function is called. */
export function showNativeMenus(): (() => void) | undefined {
  if (!window.isDesktop) return;
  const described = computed(() => JSON.stringify([menus.map(describe), choices.value]));
  const stop = effect(() => show((JSON.parse(described.value) as [NativeMenu[]])[0]));
  return () => {
    stop();
    show([]);
  };
}
