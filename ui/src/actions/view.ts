import { Focus, LayoutTemplate } from "lucide-preact";
import { send } from "../api/view";
import { docks, resetLayout, type Side } from "../state/layout";
import { noViewport } from "../state/project";
import { theme, type Theme } from "../state/theme";
import type { Action } from "./action";

export const frame: Action = {
  label: "Frame selection",
  icon: Focus,
  shortcut: "F",
  enabled: () => noViewport.value === null,
  run: () => send({ type: "frame" }),
};

function toggleDock(side: Side, label: string, shortcut: string): Action {
  const { collapsed } = docks[side];
  return {
    label,
    longLabel: `Show or hide the ${side} panel`,
    shortcut,
    checked: () => !collapsed.value,
    run: () => (collapsed.value = !collapsed.value),
  };
}

export const dockToggles = {
  left: toggleDock("left", "Left panel", "Ctrl+B"),
  right: toggleDock("right", "Right panel", "Ctrl+Shift+B"),
  bottom: toggleDock("bottom", "Bottom panel", "Ctrl+J"),
};

export const reset: Action = { label: "Reset layout", icon: LayoutTemplate, run: resetLayout };

function chooseTheme(choice: Theme, label: string): Action {
  return { label, checked: () => theme.value === choice, run: () => (theme.value = choice) };
}

export const themes = [
  chooseTheme("dark", "Dark theme"),
  chooseTheme("light", "Light theme"),
  chooseTheme("system", "System theme"),
];
