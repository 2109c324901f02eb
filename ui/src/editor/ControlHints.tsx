import type { Action } from "../actions/action";
import { shortcutOf } from "../actions/keymap";
import { editorCamera, stop } from "../actions/play";
import { levelDown, levelUp, turn } from "../actions/tool";
import { frame } from "../actions/view";
import { camera, isPlaying, pointerCaptured, throughGame, viewportFocused, wantsPointer } from "../state/play";
import { readout, toolbox } from "../state/tools";
import { isLooking } from "../state/viewport";

type Hints = Record<string, string>;

const LOOKING = { "Middle or Alt drag": "Orbit", "Shift+middle": "Pan", "Right drag": "Look and fly" };
const FLYING = { "W A S D": "Fly", "Q E": "Down, up", Shift: "Faster", Scroll: "Speed" };

function keyed(effect: string, ...actions: Action[]): Hints {
  const keys = actions.flatMap((action) => shortcutOf(action) ?? []).join(" ");
  return keys ? { [keys]: effect } : {};
}

function whilePlaying(): Hints {
  const stopping = keyed("Stop", stop);
  if (pointerCaptured.value) return { Esc: "Free the pointer", ...stopping };
  if (wantsPointer.value) return { Click: "Give the game the pointer", ...stopping };
  if (!viewportFocused.value) return { Click: "Give the game the keys", ...stopping };
  const other = camera.value === "game" ? "Editor camera" : "Game camera";
  return { ...(throughGame.value ? {} : LOOKING), ...keyed(other, editorCamera), ...stopping };
}

function hints(): Hints {
  const { tool, snapping } = toolbox.value;
  if (isLooking.value) return FLYING;
  if (readout.value) return { ...(tool === "paint" ? {} : { Ctrl: snapping.grid ? "Free" : "Snap" }), Esc: "Cancel" };
  if (isPlaying.value) return whilePlaying();
  if (tool !== "paint") return { ...LOOKING, ...keyed("Frame", frame) };
  return { Drag: "Paint", Shift: "Erase", Ctrl: "Pick", ...keyed("Turn", turn), ...keyed("Level", levelDown, levelUp) };
}

export function ControlHints() {
  return (
    <ul class="controls" aria-label="Viewport controls">
      {readout.value && (
        <li class="readout" data-testid="readout">
          {readout.value}
        </li>
      )}
      {Object.entries(hints()).map(([input, effect]) => (
        <li key={effect}>
          <strong>{input}</strong> {effect}
        </li>
      ))}
    </ul>
  );
}
