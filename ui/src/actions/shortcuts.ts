import { useEffect } from "preact/hooks";
import { dialog } from "../state/overlays";
import { isEnabled, perform, type Action } from "./action";

function chord(event: KeyboardEvent): string {
  const modifiers = [(event.ctrlKey || event.metaKey) && "Ctrl", event.altKey && "Alt", event.shiftKey && "Shift"];
  const key = event.key.length === 1 ? event.key.toUpperCase() : event.key;
  return [...modifiers.filter(Boolean), key].join("+");
}

export function boundTo(event: KeyboardEvent, actions: Action[]): Action[] {
  return actions.filter(({ shortcut, otherShortcut }) => [shortcut, otherShortcut].includes(chord(event)));
}

function isTyping({ target }: KeyboardEvent, { whileTyping }: Action): boolean {
  if (whileTyping === true || !(target instanceof HTMLElement)) return false;
  if (whileTyping === "untouched" && target.dataset.typed === "false") return false;
  return target.matches("input:not([type=checkbox], [type=range]), textarea, select, .code *");
}

/** A control that handles a key itself keeps it from the shortcuts with `preventDefault`. */
export function useShortcuts(actions: Action[]) {
  useEffect(() => {
    function press(event: KeyboardEvent) {
      if (event.defaultPrevented || dialog.value) return;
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
