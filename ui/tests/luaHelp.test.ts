import assert from "node:assert/strict";
import { test } from "node:test";
import type { ApiEntry } from "../src/api/generated";
import { declaredProperties, entryAt, membersOf, placeAfter } from "../src/lib/luaHelp";

const entry = (owner: string, name: string, kind: ApiEntry["kind"]): ApiEntry => ({
  ...{ owner, name, kind },
  ...{ signature: "", parameters: [], help: "" },
});
const API = [
  entry("", "print", "function"),
  entry("weft", "random", "function"),
  entry("World", "translate", "method"),
  entry("RuntimeTransform", "translate", "method"),
  entry("Entity", "name", "field"),
  entry("Event", "name", "field"),
  entry("Event", "source", "field"),
];

test("the text before the cursor says what can be typed", () => {
  const cases = {
    "  wor": { kind: "word", typed: "wor" },
    "x = world:tra": { kind: "member", owner: "world", isMethod: true, typed: "tra" },
    "print(entity.": { kind: "member", owner: "entity", isMethod: false, typed: "" },
    '"a"..na': { kind: "word", typed: "na" },
    'require("scripts.T': { kind: "string", subject: "module", typed: "scripts.T" },
    'reads = { "Light", "Ri': { kind: "string", subject: "component", typed: "Ri" },
    "world:get(e, '": { kind: "string", subject: "component", typed: "" },
    'print("--") wo': { kind: "word", typed: "wo" },
    'print("world:': null,
    "x = a - 1 -- world:": null,
    "x = 1.": null,
  };
  for (const [line, place] of Object.entries(cases)) assert.deepEqual(placeAfter(line), place, line);
});

test("a value's name suggests its class", () => {
  const members = (owner: string, isMethod: boolean) =>
    membersOf(API, owner, isMethod).map((it) => `${it.owner}.${it.name}`);
  assert.deepEqual(members("world", true), ["World.translate"]);
  assert.deepEqual(members("furry", false), ["weft.random"]);
  assert.deepEqual(members("event", false), ["Event.name", "Event.source"]);
  assert.deepEqual(members("constructor", false), ["Entity.name", "Event.source"]);
  assert.equal(entryAt(API, "transform:translate")?.owner, "RuntimeTransform");
  assert.equal(entryAt(API, "math.random"), undefined);
  assert.equal(entryAt(API, "  print")?.name, "print");
});

test("properties are read from text that does not compile", () => {
  const text = `properties = { speed = { type = "number" }, tint = {'color', {1, 0, 0}}, list = { "Light" `;
  assert.deepEqual(declaredProperties(text), ["speed", "tint"]);
});
