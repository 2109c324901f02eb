import { shortcutText } from "../actions/action";
import { editorCamera, stop } from "../actions/play";
import { camera, isPlaying, pointerCaptured, throughGame, viewportFocused, wantsPointer } from "../state/play";

const LOOKING = { "Right drag": "Orbit", "Middle drag": "Pan", Scroll: "Zoom" };

function hints(): Record<string, string> {
  if (!isPlaying.value) return { ...LOOKING, F: "Frame", Ctrl: "Snap" };
  const stopping = { [shortcutText(stop.shortcut!)]: "Stop" };
  if (pointerCaptured.value) return { Esc: "Free the pointer", ...stopping };
  if (wantsPointer.value) return { Click: "Give the game the pointer", ...stopping };
  if (!viewportFocused.value) return { Click: "Give the game the keys", ...stopping };
  const other = camera.value === "game" ? "Editor camera" : "Game camera";
  return { ...(throughGame.value ? {} : LOOKING), [shortcutText(editorCamera.shortcut!)]: other, ...stopping };
}

export function ControlHints() {
  return (
    <ul class="controls" aria-label="Viewport controls">
      {Object.entries(hints()).map(([input, effect]) => (
        <li key={input}>
          <strong>{input}</strong> {effect}
        </li>
      ))}
    </ul>
  );
}
