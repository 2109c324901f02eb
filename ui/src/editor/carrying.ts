import { chordsOf, shortcutOf } from "../actions/keymap";
import { turn } from "../actions/tool";
import type { Placeable } from "../api/generated";
import { send } from "../api/view";
import { chordOf } from "../lib/chords";
import { leaveAssets } from "../state/assets";
import { canvas, viewportPixel } from "../state/viewport";

/** The part of a drag from a panel that is over the viewport, which shows where `what` would land. */
export function carrying(what: Placeable) {
  let at: [number, number] | null = null;
  return {
    /** Gives whether it is over the viewport. */
    move({ clientX, clientY }: PointerEvent): boolean {
      const before = at;
      at = viewportPixel(clientX, clientY);
      if (at ?? before) send({ type: "carry", what, at });
      return at !== null;
    },
    key: (event: KeyboardEvent) => chordsOf(turn).includes(chordOf(event) ?? "") && turn.run(),
    cancel: () => send({ type: "carry", what, at: null }),
    drop() {
      if (!at) return;
      // So that the keys which follow, to stamp or to delete, are about what was placed.
      leaveAssets();
      canvas.current?.focus();
      send({ type: "place", what, at });
    },
  };
}

export const placingHint = () =>
  ["Drop to place", shortcutOf(turn) && `${shortcutOf(turn)} turns it`].filter(Boolean).join(". ");
