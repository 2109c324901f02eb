import assert from "node:assert/strict";
import { test } from "node:test";
import { chordOf } from "../src/lib/chords";

test("a chord reads the same on any layout", () => {
  const none = { ctrlKey: false, metaKey: false, altKey: false, shiftKey: false };
  const cases = [
    [{ key: "z", code: "KeyY", ctrlKey: true }, "Ctrl+Z"],
    [{ key: "я", code: "KeyZ", ctrlKey: true }, "Ctrl+Z"],
    [{ key: "˙", code: "KeyH", altKey: true }, "Alt+H"],
    [{ key: "D", code: "KeyD", metaKey: true, shiftKey: true }, "Ctrl+Shift+D"],
    [{ key: "!", code: "Digit1", shiftKey: true }, "Shift+1"],
    [{ key: "Home", code: "Numpad7" }, "7"],
    [{ key: "/", code: "Period", shiftKey: true }, "/"],
    [{ key: " ", code: "Space", shiftKey: true }, "Shift+Space"],
    [{ key: "Shift", code: "ShiftLeft", shiftKey: true }, null],
  ] as const;
  for (const [stroke, chord] of cases) assert.equal(chordOf({ ...none, ...stroke }), chord);
});
