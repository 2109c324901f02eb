import assert from "node:assert/strict";
import { test } from "node:test";
import { keyControl, padControls } from "../src/lib/controls";

test("a key goes by its place on the keyboard", () => {
  const codes = ["KeyW", "Digit1", "ArrowUp", "ShiftRight", "PageUp", "BracketLeft", "F12", "F13", "MetaLeft"];
  const names = ["w", "1", "up", "shift", "page_up", "bracket_left", "f12", undefined, undefined];
  assert.deepEqual(codes.map(keyControl), names);
});

test("of several gamepads, the one that holds a control furthest counts", () => {
  const first = { buttons: [{ value: 1 }, { value: 0 }], axes: [0.25, -1, 0, 0, 1] };
  const second = { buttons: [], axes: [0.5, -0.5, -0.75] };
  assert.deepEqual(Object.fromEntries(padControls([first, null, second])), {
    pad_south: 1,
    pad_left_stick_right: 0.5,
    pad_left_stick_up: 1,
    pad_right_stick_left: 0.75,
  });
});
