import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import type { Page } from "playwright-core";
import type { Step } from "../src/api/generated";
import { button, closeBrowser, enter, eventually, field, row, screenshot, showTab } from "./support/browser";
import { Person } from "./support/person";
import { check, gameButton, goToLineEnd, ticks } from "./support/scripting";

after(closeBrowser);

const FALLING: Step[] = [
  {
    op: "add",
    path: "/World/Floor",
    components: { Transform: { translation: [0, -0.5, 0] }, RenderShape: { size: [9, 1, 9] }, Collider: {} },
  },
  {
    op: "add",
    path: "/World/Crate",
    components: { Transform: { translation: [0, 3, 0] }, RenderShape: {}, RigidBody: {} },
  },
];

const WALKER = `return weft.behavior("scripts.Walker", {}, function(world, entity, dt)
  world:move_by_input(entity, 4, dt)
  if world:jump_pressed() then
    print("jump " .. world:state_add("jumps", 1, 0))
  end
end)
`;
const WALKING: Step[] = [
  { op: "add", path: "/World/Hero", components: { RenderShape: { shape: "capsule" } } },
  { op: "script", module: "Walker", contents: WALKER, attach: ["/World/Hero"] },
];

const number = async (page: Page, name: string) => Number(await field(page, name).inputValue());
const marks = (page: Page) => page.getByRole("img", { name: "Not kept" });

async function play(page: Page) {
  await gameButton(page, "Play").click();
  await page.getByText("Playing", { exact: true }).waitFor();
}

test("a game is stepped, played and stopped, and only kept edits outlast it", async (context) => {
  const ada = new Person(context);
  const page = await ada.openNewProject();
  await ada.apply(...FALLING);
  await row(page, "Crate").click();
  for (const tick of [1, 2]) {
    await gameButton(page, "Step one tick").click();
    await eventually(() => ticks(page), tick);
  }
  await gameButton(page, "Resume").click();
  const hasLanded = async () => Math.abs((await number(page, "Translation Y")) - 0.5) < 0.02;
  await eventually(hasLanded, true);

  await enter(field(page, "Mass"), "7");
  await eventually(() => marks(page).count(), 2);
  assert(await hasLanded());
  await screenshot(page, "play-unkept");
  await gameButton(page, "Stop").click();
  await eventually(() => Promise.all([number(page, "Translation Y"), number(page, "Mass")]), [3, 1]);
  assert.equal(await marks(page).count(), 0);

  await page.keyboard.press("Control+p");
  await eventually(hasLanded, true);
  await enter(field(page, "Mass"), "5");
  await enter(field(page, "Friction"), "0.25");
  await eventually(() => marks(page).count(), 3);
  const body = async () => (await ada.entity("Crate"))?.components.RigidBody;
  assert.equal((await body())?.mass, 1);
  await button(page, "Keep").click();
  await eventually(() => marks(page).count(), 0);
  await gameButton(page, "Stop").click();
  await eventually(() => number(page, "Translation Y"), 3);
  assert.deepEqual([(await body())?.mass, (await body())?.friction], [5, 0.25]);
  await page.keyboard.press("Control+z");
  await eventually(async () => [(await body())?.mass, (await body())?.friction], [1, 0.5]);
});

test("a teammate's edits reach the game, or wait while they are held", async (context) => {
  const [ada, ben] = [new Person(context), new Person(context)];
  const page = await ada.openNewProject();
  await ada.apply(...FALLING);
  await ben.join(ada);
  await ben.serve("-C", ben.project);
  await row(page, "Crate").click();
  await play(page);
  await ben.set("/World/Crate", "RigidBody", { mass: 2 });
  await eventually(() => number(page, "Mass"), 2);

  const hold = button(page, "Hold teammates' edits");
  await hold.click();
  await hold.getByText("0 held").waitFor();
  await ben.set("/World/Crate", "RigidBody", { mass: 3 });
  await hold.getByText("1 held").waitFor();
  assert.equal(await number(page, "Mass"), 2);
  await hold.click();
  await eventually(() => number(page, "Mass"), 3);
  assert.equal(await marks(page).count(), 0);
});

test("keys drive the game, the console leads to a line, and typing reloads it with its state", async (context) => {
  const ada = new Person(context);
  const page = await ada.openNewProject();
  await ada.apply(...WALKING);
  await row(page, "Hero").click();
  const console = await showTab(page, "Console");
  await play(page);
  await page.keyboard.down("d");
  await eventually(async () => (await number(page, "Translation X")) > 0.5, true);
  await page.keyboard.up("d");
  await page.keyboard.press("Space");
  await console.getByText("jump 1").waitFor();

  await console.getByRole("button", { name: "Walker.lua:4" }).click();
  await page.locator(".cm-focused .cm-activeLine", { hasText: "print" }).waitFor();
  await page.keyboard.insertText('\n    print("again")');
  await eventually(async () => (await ada.script("Walker"))?.includes("again"), true);
  await page.getByTestId("viewport").press("Space");
  await console.getByText("again").waitFor();
  await console.getByText("jump 2").waitFor();

  await goToLineEnd(page, 2);
  await page.keyboard.insertText(" nothing.here = 1");
  await console.getByRole("img", { name: "Error" }).waitFor();
  await check(page).getByRole("button", { name: "Line 2" }).waitFor();
  await page.locator(".cm-lint-marker-error").waitFor();
  await screenshot(page, "play-error");
  const then = await ticks(page);
  await eventually(async () => (await ticks(page)) > then, true);
});

test("a session is saved as a scenario that passes, and one that fails says why", async (context) => {
  const ada = new Person(context);
  const page = await ada.openNewProject();
  await ada.apply(...WALKING);
  const console = await showTab(page, "Console");
  await play(page);
  await page.keyboard.press("Space");
  await console.getByText("jump 1").waitFor();
  await button(page, "Save input as a scenario").click();
  await enter(field(page, "Scenario name"), "One jump");
  const scenario = (name: string) => page.getByRole("listitem", { name, exact: true });
  await scenario("One jump").waitFor();
  await gameButton(page, "Stop").click();

  const actions = [{ action: "tick" }, { action: "assert", label: "jumped", stateKey: "jumps", stateEquals: 7 }];
  writeFileSync(join(ada.project, "Tests", "Idle.json"), JSON.stringify({ actions }));
  writeFileSync(join(ada.project, "Tests", "Typo.json"), JSON.stringify({ actions: [{ action: "tik" }] }));
  await button(page, "Run all scenarios").click();
  await page.getByRole("status", { name: "Results" }).getByText("2 failed").waitFor();
  await scenario("One jump").getByRole("img", { name: "Passed" }).waitFor();
  await scenario("Idle").getByText("jumped").waitFor();
  await scenario("Tests/Typo.json").getByText("tik").waitFor();
  await scenario("One jump").getByRole("button", { name: "Passed" }).click();
  await scenario("One jump").getByText("jump 1").waitFor();
  await screenshot(page, "scenarios");
});
