import type { LucideIcon } from "lucide-preact";
import { notifyError } from "../state/toasts";

/** Something a person can do. Menus, shortcuts, buttons and the palette all draw from these. */
export interface Action {
  label: string;
  /** For the palette, where no menu says what the label is about. */
  longLabel?: string;
  icon?: LucideIcon;
  /** Such as "Ctrl+Shift+D", unless the person has chosen another. Ctrl is Command on a Mac. */
  shortcut?: string;
  /** Works too, and is not shown. */
  otherShortcut?: string;
  /** Whether the shortcut works in a text field too: always, or in a property with nothing half typed. */
  whileTyping?: true | "untouched";
  /** Whether the shortcut works while a game has the keyboard. */
  duringGame?: true;
  /** Whether holding the shortcut does it again and again. */
  repeats?: true;
  enabled?: () => boolean;
  checked?: () => boolean;
  run: () => unknown;
}

export interface Submenu {
  label: string;
  icon?: LucideIcon;
  groups: Entry[][];
}

export type Entry = Action | Submenu;

export const isSubmenu = (entry: Entry): entry is Submenu => "groups" in entry;

export function actionsIn(groups: Entry[][]): Action[] {
  return groups.flat().flatMap((entry) => (isSubmenu(entry) ? actionsIn(entry.groups) : [entry]));
}

/** For a list where no menu says what the label is about. */
export const longLabelOf = (action: Action) => action.longLabel ?? action.label;

export function isEnabled(action: Action): boolean {
  return action.enabled?.() ?? true;
}

export function perform(action: Action) {
  if (isEnabled(action)) new Promise((resolve) => resolve(action.run())).catch(notifyError);
}
