import { Focus, Globe, LayoutTemplate, Maximize, Scan, Video } from "lucide-preact";
import type { Navigation, Teammate, ViewSide } from "../api/generated";
import { send } from "../api/view";
import { humanize } from "../lib/words";
import { isFullScreen, setFullScreen } from "../state/fullScreen";
import { docks, resetLayout, showPanel, type Side } from "../state/layout";
import { prefer } from "../state/preferences";
import { noViewport } from "../state/project";
import { following, sight, teammates } from "../state/sight";
import { theme, type Theme } from "../state/theme";
import type { Action } from "./action";

const enabled = () => noViewport.value === null;
const going = (to: Navigation) => ({ enabled, run: () => send({ type: "navigate", to }) });

export const frame: Action = {
  label: "Frame selection",
  icon: Focus,
  shortcut: "F",
  enabled,
  run: () => send({ type: "frame" }),
};

export const frameAll: Action = {
  label: "Frame everything",
  icon: Scan,
  shortcut: "Shift+F",
  otherShortcut: "Home",
  ...going({ kind: "all" }),
};

function from(side: ViewSide, shortcut: string): Action {
  return { label: humanize(side), longLabel: `Look from the ${side}`, shortcut, ...going({ kind: "side", side }) };
}

export const sides: Record<ViewSide, Action> = {
  front: from("front", "1"),
  back: from("back", "Shift+1"),
  right: from("right", "3"),
  left: from("left", "Shift+3"),
  top: from("top", "7"),
  bottom: from("bottom", "Shift+7"),
};

export const orthographic: Action = {
  label: "Orthographic",
  longLabel: "Switch between perspective and orthographic",
  shortcut: "5",
  checked: () => sight.value?.orthographic === true,
  ...going({ kind: "projection" }),
};

export const throughCamera: Action = {
  label: "Look through the camera",
  icon: Video,
  shortcut: "0",
  checked: () => Boolean(sight.value?.through),
  ...going({ kind: "camera" }),
};

export function follower({ window, person }: Teammate): Action {
  const isFollowed = following.value === window;
  return {
    label: `${isFollowed ? "Stop following" : "Follow"} ${person.name}`,
    ...going({ kind: "follow", teammate: isFollowed ? null : window }),
  };
}

export const followers = () => teammates.value.map(follower);

export const fullScreen: Action = {
  label: "Full screen",
  longLabel: "Give the viewport the full screen",
  icon: Maximize,
  shortcut: "F11",
  whileTyping: true,
  duringGame: true,
  checked: () => isFullScreen.value,
  run: () => setFullScreen(!isFullScreen.value),
};

export const showWorld: Action = {
  label: "Show world settings",
  longLabel: "Show the world's settings: sky, sun, fog, finish and gravity",
  icon: Globe,
  run: () => showPanel("right", "world"),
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
  return { label, checked: () => theme.value === choice, run: () => prefer("theme", choice) };
}

export const themes = {
  dark: chooseTheme("dark", "Dark theme"),
  light: chooseTheme("light", "Light theme"),
  system: chooseTheme("system", "System theme"),
};
