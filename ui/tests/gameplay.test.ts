import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { after, test } from "node:test";
import { button, closeBrowser, enter, eventually, field, pick, row, screenshot, showTab } from "./support/browser";
import { Person } from "./support/person";

after(closeBrowser);

const DOOR = `return weft.behavior("scripts.Door", {
  properties = {
    open_speed = { type = "number", default = 2 },
    locked = { type = "bool", default = true },
    greeting = { type = "string", default = "Hello" },
    glow = { type = "color", default = { 1, 0.5, 0 } },
    slide = { type = "vector", default = { 0, 2, 0 } },
    key = { type = "entity" },
    paint = { type = "asset" },
  },
}, function() end)
`;

test("a script's properties show in the inspector, and each is set and reset alone", async (context) => {
  const ada = new Person(context);
  const page = await ada.openNewProject();
  await ada.apply(
    { op: "add", path: "/World/Gate" },
    { op: "add", path: "/World/Key" },
    { op: "asset", action: "addMaterial", name: "Brass" },
    { op: "script", module: "Door", contents: DOOR },
  );
  const stored = async () => (await ada.entity("Gate"))?.components.Script?.properties;
  await row(page, "Gate").click();
  await (await showTab(page, "Scripts")).getByRole("button", { name: "Door", exact: true }).dragTo(row(page, "Gate"));
  await eventually(() => field(page, "Open speed").inputValue(), "2");

  await enter(field(page, "Open speed"), "2*3");
  await page.getByRole("checkbox", { name: "Locked" }).click();
  await button(page, "Key: None").click();
  await page.getByRole("combobox", { name: "Search entities" }).fill("key");
  await page.getByRole("option", { name: "Gate" }).waitFor({ state: "detached" });
  await page.getByRole("option", { name: "Key" }).click();
  await button(page, "Paint: None").click();
  await page.getByRole("dialog").getByRole("option", { name: "Brass" }).click();
  const [key, paint] = [{ entity: (await ada.entity("Key"))?.id }, { asset: (await ada.asset("Brass"))?.id }];
  await eventually(stored, { open_speed: 6, locked: false, key, paint });
  await screenshot(page, "script-properties");

  await button(page, "Reset open speed").click();
  await eventually(stored, { locked: false, key, paint });
  await ada.apply({ op: "script", module: "Door", contents: DOOR.replace(/.*locked.*\n/, "") });
  await page.getByText("Not declared by the script").waitFor();
  await ada.apply({ op: "delete", entity: "/World/Key" });
  await button(page, "Key: Missing entity").waitFor();
});

test("a joint shows the fields of its kind, and a collider its layers", async (context) => {
  const ada = new Person(context);
  const page = await ada.openNewProject();
  await ada.apply(
    { op: "add", path: "/World/Post", components: { RenderShape: {} } },
    { op: "add", path: "/World/Gate", components: { RenderShape: {}, Transform: { translation: [2, 0.5, 0] } } },
  );
  const stored = async (component: string) => (await ada.entity("Gate"))?.components[component];
  await row(page, "Gate").click();
  await pick(button(page, "Add component"), "Collider");
  await page.getByRole("toolbar", { name: "Layer" }).getByRole("button", { name: "3", exact: true }).click();
  const meets = page.getByRole("toolbar", { name: "Meets" });
  await meets.getByRole("button", { name: "2", exact: true }).click({ modifiers: ["Alt"] });
  await meets.getByRole("button", { name: "16" }).click();
  await eventually(async () => [(await stored("Collider"))?.layer, (await stored("Collider"))?.mask], [3, 32770]);

  await pick(button(page, "Add component"), "Joint");
  await button(page, "Target: The world").click();
  await page.getByRole("option", { name: "Post" }).click();
  assert.equal(await field(page, "Motor speed").count(), 0);
  await pick(button(page, "Kind: Fixed"), "Hinge");
  await enter(field(page, "Motor speed"), "30");
  assert.equal(await field(page, "Stiffness").count(), 0);
  await eventually(async () => (await stored("Joint"))?.motorSpeed, 30);
  assert.equal((await stored("Joint"))?.target, (await ada.entity("Post"))?.id);

  const picture = () => page.getByTestId("viewport").evaluate((it: HTMLCanvasElement) => it.toDataURL());
  await screenshot(page, "physics");
  await button(page, "Select Post").click();
  await eventually(() => field(page, "Name").inputValue(), "Post");
  const plain = await picture();
  await button(page, "Colliders and joints").click();
  await eventually(async () => (await picture()) !== plain, true);
});

test("tunables and bindings are edited without typing JSON", async (context) => {
  const ada = new Person(context);
  const page = await ada.openNewProject();
  const file = () => readFile(join(ada.project, "game.json"), "utf8").catch(() => "{}");
  const stored = async (part: string) => (JSON.parse(await file()) as Record<string, unknown>)[part] ?? {};
  await showTab(page, "Game");
  await button(page, "New tunable").click();
  await enter(field(page, "Tunable name"), "top speed");
  await page.getByRole("alert").getByText("letters, digits and _").waitFor();
  await screenshot(page, "tunable-new");
  await enter(field(page, "Tunable name"), "speed");
  await enter(field(page, "speed"), "4.5");
  await pick(button(page, "Actions for speed"), "Rename…");
  await enter(field(page, "Tunable name"), "pace");
  await eventually(() => stored("tunables"), { pace: 4.5 });

  await button(page, "New input action").click();
  await enter(field(page, "Action name"), "dash");
  await button(page, "Bind dash").click();
  await page.keyboard.press("ShiftLeft");
  await button(page, "Bind dash").click();
  await screenshot(page, "binding-capture");
  await page.getByRole("dialog").getByRole("button", { name: "East (gamepad)" }).click();
  await button(page, "Unbind Space (keyboard)").click();
  await eventually(() => stored("bindings"), { dash: ["shift", "pad_east"], jump: ["pad_south"] });
  await screenshot(page, "game-settings");
  await button(page, "Reset jump").click();
  await button(page, "Delete dash").click();
  await eventually(() => stored("bindings"), {});
});
