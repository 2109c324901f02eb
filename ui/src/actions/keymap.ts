import { chordText } from "../lib/chords";
import { prefer, preferences } from "../state/preferences";
import type { Action } from "./action";

const PREFIX = "shortcut.";

/** Such as `edit.rename`. People's settings hold these, so an action keeps the name that it is exported by. */
export const names = new Map<Action, string>();

/** Names every action that is in `value`, by the keys that lead to it. */
export function nameActions(value: unknown, ...path: string[]) {
  if (typeof value !== "object" || value === null) return;
  if ("run" in value) return void names.set(value as Action, names.get(value as Action) ?? path.join("."));
  if (!Array.isArray(value)) Object.entries(value).forEach(([key, inner]) => nameActions(inner, ...path, key));
}

/** Empty if the person has taken the shortcut away. */
const chosenFor = (action: Action): string | undefined => preferences.value[`${PREFIX}${names.get(action)}`];

export const isRebound = (action: Action) => chosenFor(action) !== undefined;

/** The first is the one to show. */
export function chordsOf(action: Action): string[] {
  const chosen = chosenFor(action);
  return (chosen === undefined ? [action.shortcut, action.otherShortcut] : [chosen]).flatMap((chord) => chord || []);
}

export function shortcutOf(action: Action): string | undefined {
  return chordsOf(action).map(chordText)[0];
}

/** With no chord, it has its usual one again. */
export function rebind(action: Action, chord?: string) {
  prefer(`${PREFIX}${names.get(action)}`, chord === undefined || chord === (action.shortcut ?? "") ? null : chord);
}
