import { useEffect } from "preact/hooks";
import { chordOf } from "../lib/chords";
import { dialog } from "../state/overlays";
import { isEnabled, perform, type Action } from "./action";
import { chordsOf } from "./keymap";

export function boundTo(event: KeyboardEvent, actions: Action[]): Action[] {
  const chord = chordOf(event);
  return actions.filter((action) => chord && chordsOf(action).includes(chord));
}

const SLIDER_KEYS = /^(Arrow|Page|Home$|End$)/;

function isTyping({ target, key, ctrlKey, metaKey }: KeyboardEvent, { whileTyping }: Action): boolean {
  if (!(target instanceof HTMLElement)) return false;
  if (target.matches("[type=range]") && SLIDER_KEYS.test(key)) return true;
  // Any action may have been given a plain letter.
  const isText = key.length === 1 && !ctrlKey && !metaKey;
  if (!isText && (whileTyping === true || (whileTyping && target.dataset.typed === "false"))) return false;
  return target.matches("input:not([type=checkbox], [type=range]), textarea, select, .code *");
}

/** A control that handles a key itself keeps it from the shortcuts with `preventDefault`. */
export function useShortcuts(actions: Action[]) {
  useEffect(() => {
    function press(event: KeyboardEvent) {
      if (event.defaultPrevented || dialog.value) return;
      if (chordOf(event) === "Ctrl+C" && getSelection()?.isCollapsed === false) return;
      const bound = boundTo(event, actions);
      const action = bound.find(isEnabled) ?? bound[0];
      if (!action || isTyping(event, action)) return;
      event.preventDefault();
      if (!event.repeat || action.repeats) perform(action);
    }
    window.addEventListener("keydown", press);
    return () => window.removeEventListener("keydown", press);
  }, [actions]);
}
