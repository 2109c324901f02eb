import assert from "node:assert/strict";
import { test } from "node:test";
import { evaluate } from "../src/lib/arithmetic";

test("arithmetic follows the usual precedence", () => {
  const cases = {
    " 42 ": 42,
    "-.5": -0.5,
    "1,5": 1.5,
    "2.": 2,
    "1e-3": 0.001,
    "1 + 2 * 3": 7,
    "(1 + 2) * 3": 9,
    "10 - 4 - 3": 3,
    "8 / 4 / 2": 1,
    "7 % 4": 3,
    "2 * -3": -6,
    "-2^2": -4,
    "2^3^2": 512,
    "2^-1": 0.5,
    "2 * PI": 2 * Math.PI,
    "-0": 0,
  };
  for (const [text, value] of Object.entries(cases)) assert.equal(evaluate(text), value, text);
});

test("the field's own unit may follow, and no other", () => {
  assert.equal(evaluate("3 / 2 m", "m"), 1.5);
  assert.equal(evaluate("90°", "°"), 90);
  assert.equal(evaluate("3 cm", "m"), null);
});

test("anything else is refused", () => {
  const cases = ["", " ", ".", "1 +", "(1", "1)", "()", "1 2", "1.2.3", "1 / 0", "1e999", "x^0", "0x10", "Math.PI"];
  for (const text of [...cases, "(".repeat(100_000)]) assert.equal(evaluate(text), null, text.slice(0, 20));
});
