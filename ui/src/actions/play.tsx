import {
  AppWindow,
  CircleDot,
  Eraser,
  FlaskConical,
  Hand,
  ListVideo,
  Pause,
  Play,
  Save,
  SlidersHorizontal,
  Square,
  SquareTerminal,
  StepForward,
  Users,
  Video,
} from "lucide-preact";
import { call } from "../api/client";
import { send } from "../api/view";
import { RoomDialog } from "../dialogs/RoomDialog";
import { TextDialog } from "../dialogs/TextDialog";
import { clearConsole, lines } from "../state/console";
import { showPanel } from "../state/layout";
import { openDialog } from "../state/overlays";
import { finishTyping, here, sceneBehind } from "../state/place";
import { camera, hasPlayed, hasUnkept, holding, isPaused, isPlaying } from "../state/play";
import { canWrite, connected, lens, openPrefab } from "../state/project";
import { refreshRooms } from "../state/rooms";
import { isRunningAny, runAll, saveScenario } from "../state/scenarios";
import { notify } from "../state/toasts";
import type { Action } from "./action";

const canPlay = () => connected.value && lens.value === null;
const everywhere = { whileTyping: true, duringGame: true } as const;

/** What was being typed belongs to the scene or the game that it was typed in. */
function transport(type: "play" | "pause" | "tick" | "stop" | "keep") {
  finishTyping();
  send({ type });
}

export const start: Action = {
  label: "Play",
  icon: Play,
  shortcut: "Ctrl+P",
  ...everywhere,
  enabled: () => canPlay() && !isPlaying.value,
  run: () => transport("play"),
};

export const pause: Action = {
  get label() {
    return isPaused.value ? "Resume" : "Pause";
  },
  get longLabel() {
    return `${this.label} the game`;
  },
  get icon() {
    return isPaused.value ? Play : Pause;
  },
  shortcut: "Ctrl+Shift+P",
  ...everywhere,
  enabled: () => isPlaying.value,
  run: () => transport(isPaused.value ? "play" : "pause"),
};

export const step: Action = {
  label: "Step one tick",
  icon: StepForward,
  shortcut: "Ctrl+.",
  ...everywhere,
  repeats: true,
  enabled: canPlay,
  run: () => transport("tick"),
};

export const stop: Action = {
  label: "Stop",
  longLabel: "Stop the game",
  icon: Square,
  shortcut: "Ctrl+P",
  ...everywhere,
  enabled: () => isPlaying.value,
  run() {
    if (hasUnkept.value) notify("info", "The edits that you did not keep went with the game.");
    transport("stop");
  },
};

export const keep: Action = {
  label: "Keep edits made during play",
  icon: Save,
  shortcut: "Ctrl+S",
  whileTyping: "untouched",
  enabled: () => canWrite.value && hasUnkept.value,
  run: () => transport("keep"),
};

export const hold: Action = {
  label: "Hold teammates' edits",
  longLabel: "Hold teammates' edits until the game stops",
  icon: Hand,
  enabled: () => connected.value,
  checked: () => holding.value,
  run: () => send({ type: "hold", on: !holding.value }),
};

export const editorCamera: Action = {
  label: "Play through the editor's camera",
  icon: Video,
  shortcut: "Ctrl+E",
  duringGame: true,
  checked: () => camera.value === "editor",
  run: () => (camera.value = camera.value === "editor" ? "game" : "editor"),
};

export const inWindow: Action = {
  label: "Play in a window",
  icon: AppWindow,
  enabled: () => connected.value,
  run: () => call("play", {}, openPrefab.value ? { ...here(), scene: sceneBehind.value?.id } : here()),
};

export const record: Action = {
  label: "Save input as a scenario…",
  icon: CircleDot,
  enabled: () => connected.value && hasPlayed.value,
  run() {
    // The time spent naming it is no part of the scenario.
    if (isPlaying.value) transport("pause");
    openDialog(
      <TextDialog
        title="Save input as a scenario"
        label="Scenario name"
        help="It goes in the Tests folder, and replays what you pressed from the start of the game, tick for tick."
        verb="Save scenario"
        onSubmit={(name) => Promise.resolve(name).then(saveScenario)}
      />,
    );
  },
};

export const showScenarios: Action = {
  label: "Show scenarios",
  icon: FlaskConical,
  run: () => showPanel("bottom", "scenarios"),
};

export const runScenarios: Action = {
  label: "Run all scenarios",
  icon: ListVideo,
  enabled: () => connected.value && !isRunningAny.value,
  run() {
    showPanel("bottom", "scenarios");
    return runAll();
  },
};

export const showSettings: Action = {
  label: "Show tunables and input",
  longLabel: "Show the game's settings: tunables and input bindings",
  icon: SlidersHorizontal,
  run: () => showPanel("right", "game"),
};

export const showConsole: Action = {
  label: "Show the console",
  icon: SquareTerminal,
  shortcut: "Ctrl+`",
  ...everywhere,
  run: () => showPanel("bottom", "console"),
};

export const clear: Action = {
  label: "Clear the console",
  icon: Eraser,
  enabled: () => lines.value.length > 0,
  run: clearConsole,
};

export const together: Action = {
  label: "Play together…",
  icon: Users,
  enabled: () => connected.value,
  run() {
    void refreshRooms();
    openDialog(<RoomDialog />);
  },
};
