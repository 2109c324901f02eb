import assert from "node:assert/strict";
import { test } from "node:test";
import { hunksOf, lineDiff, type DiffLine } from "../src/lib/lineDiff";

const SIGNS = { same: " ", added: "+", removed: "-" };
const text = (letters: string) => [...letters].map((letter) => `${letter}\n`).join("");
const shown = (lines: DiffLine[]) => lines.map(({ kind, number, text }) => `${SIGNS[kind]}${number}${text}`);

test("a diff keeps the lines that both texts have, and numbers each in its own text", () => {
  assert.deepEqual(shown(lineDiff(text("abcde"), text("axcey"))), [" 1a", "-2b", "+2x", " 3c", "-4d", " 4e", "+5y"]);
  assert.deepEqual(shown(lineDiff("", "a")), ["+1a"]);
  assert.deepEqual(shown(lineDiff(text("aa"), text("a"))), [" 1a", "-2a"]);
});

test("hunks leave out what is far from a change", () => {
  const hunks = hunksOf(lineDiff(text("abcdefgh"), text("Abcdefg")), 1);
  assert.deepEqual(hunks.map(shown), [
    ["-1a", "+1A", " 2b"],
    [" 7g", "-8h"],
  ]);
});

test("any diff gives back both texts", () => {
  let seed = 1;
  const below = (limit: number) => (seed = (seed * 48271) % 2147483647) % limit;
  const some = (most: number) => Array.from({ length: below(most) }, () => "abc"[below(3)]).join("");
  for (const most of [...Array<number>(500).fill(9), 4000, 4000, 4000]) {
    const [before, after] = [some(most), some(most)];
    const lines = lineDiff(text(before), text(after));
    const without = (kind: string) => lines.flatMap((line) => (line.kind === kind ? [] : line.text)).join("");
    assert.deepEqual([without("added"), without("removed")], [before, after]);
  }
});
