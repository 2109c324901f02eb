import assert from "node:assert/strict";
import { test } from "node:test";
import { hexToLinear, hsvToLinear, linearToHex, linearToHsv } from "../src/lib/color";

test("the data is linear and the screen is sRGB", () => {
  assert.equal(linearToHex([0.5, 0, 1]), "#bc00ff");
  assert.deepEqual(hexToLinear("#808080"), [0.21586, 0.21586, 0.21586]);
  assert.equal(linearToHex([-1, 7, 0]), "#00ff00");
});

test("every level survives the way to linear and back", () => {
  for (let level = 0; level < 256; level++) {
    const hex = `#${level.toString(16).padStart(2, "0").repeat(3)}`;
    assert.equal(linearToHex(hexToLinear(hex)!), hex);
  }
});

test("colours survive the way through the picker's HSV", () => {
  for (const hex of ["#000000", "#ffffff", "#ff0000", "#12c480", "#3355ee", "#e01090", "#fedc01"]) {
    assert.equal(linearToHex(hsvToLinear(linearToHsv(hexToLinear(hex)!))), hex);
  }
});

test("typed colours may be short, but must be hexadecimal", () => {
  assert.deepEqual(hexToLinear(" F00 "), [1, 0, 0]);
  for (const text of ["", "#12", "#12345", "red", "#gggggg"]) assert.equal(hexToLinear(text), null, text);
});
