import { useEffect } from "preact/hooks";
import { dialog } from "../state/overlays";
import { perform, type Action } from "./action";

function chord(event: KeyboardEvent): string {
  const modifiers = [(event.ctrlKey || event.metaKey) && "Ctrl", event.altKey && "Alt", event.shiftKey && "Shift"];
  const key = event.key.length === 1 ? event.key.toUpperCase() : event.key;
  return [...modifiers.filter(Boolean), key].join("+");
}

function isTyping({ target }: KeyboardEvent): boolean {
  return target instanceof HTMLElement && target.matches("input:not([type=checkbox]), textarea, select");
}

/** A control that handles a key itself keeps it from the shortcuts with `preventDefault`. */
export function useShortcuts(actions: Action[]) {
  useEffect(() => {
    function press(event: KeyboardEvent) {
      if (event.defaultPrevented || dialog.value) return;
      const action = actions.find(({ shortcut }) => shortcut === chord(event));
      if (!action || (isTyping(event) && !action.whileTyping)) return;
      event.preventDefault();
      if (!event.repeat) perform(action);
    }
    window.addEventListener("keydown", press);
    return () => window.removeEventListener("keydown", press);
  }, [actions]);
}
