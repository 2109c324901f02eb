import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import type { Locator, Page } from "playwright-core";
import type { RuntimeReport } from "../src/api/generated";
import {
  button,
  choose,
  closeBrowser,
  enter,
  eventually,
  field,
  pick,
  row,
  screenshot,
  showTab,
} from "./support/browser";
import { Person } from "./support/person";
import { check, gameButton, goToLineEnd, openScript, ticks } from "./support/scripting";

after(closeBrowser);

const COUNT = `local function double(number)
  local twice = number * 2
  return twice
end

return weft.behavior("scripts.Count", {}, function(world, entity, dt)
  local count = world:state_add("count")
  local total = double(count)
  world:state_set("total", total)
  world:rotate(entity, 0, 90 * dt, 0)
end)
`;

async function withCounter(person: Person): Promise<Page> {
  const page = await person.openNewProject();
  await person.apply(
    { op: "add", path: "/World/Floor", components: { RenderShape: { size: [9, 0.1, 9] }, Collider: {} } },
    {
      op: "add",
      path: "/World/Crate",
      components: { Transform: { translation: [2, 3, 0] }, RenderShape: {}, RigidBody: {} },
    },
    { op: "add", path: "/World/Hero", components: { RenderShape: {} } },
    { op: "script", module: "Count", contents: COUNT, attach: ["/World/Hero"] },
  );
  return page;
}

const column = (page: Page, name: string) => page.getByRole("region", { name, exact: true });
const shows = (within: Locator, text: string) =>
  within
    .locator(".variable", { hasText: new RegExp(`^${text}$`) })
    .first()
    .waitFor();
const query = (person: Person) => person.run<RuntimeReport>("runtime", "query", "-n", "0");
const state = async (person: Person, key: string) => (await query(person)).details?.state[key];
const stoppedLine = (page: Page) => page.locator(".cm-stopped").allTextContents();

test("a script stops at a breakpoint, is stepped and read, and continues with an edit", async (context) => {
  const ada = new Person(context);
  const page = await withCounter(ada);
  await openScript(page, "Count");
  await goToLineEnd(page, 8);
  await page.keyboard.press("Shift+F9");
  await enter(field(page, "Condition"), "count >= 30");
  await gameButton(page, "Play").click();
  await eventually(() => stoppedLine(page), ["  local total = double(count)"]);
  await shows(column(page, "Variables"), "count 30");
  assert.deepEqual([await ticks(page), await state(ada, "count")], [29, 29]);

  await button(page, "Step into").click();
  await eventually(() => stoppedLine(page), ["  local twice = number * 2"]);
  await page.keyboard.press("F10");
  await shows(column(page, "Variables"), "twice 60");
  await enter(field(page, "Add a watch"), "twice + 1");
  await shows(column(page, "Watches"), "twice \\+ 1 61");
  await screenshot(page, "debug-stop");

  await goToLineEnd(page, 2);
  await page.keyboard.type("00");
  await page.locator(".breakpoint[data-bound=false]").waitFor();
  await eventually(async () => (await ada.script("Count"))?.includes("* 200"), true);
  await button(page, "Continue").click();
  await shows(column(page, "Variables"), "count 31");
  assert.equal(await state(ada, "total"), 60);
  await page.keyboard.press("F10");
  await shows(column(page, "Variables"), "total 6200");

  await page.locator(".breakpoint").click();
  await page.keyboard.press("F8");
  await page.getByText("Playing", { exact: true }).waitFor();
  await goToLineEnd(page, 7);
  await page.keyboard.type(" last = count");
  await check(page).getByText("a capsule does not hold last").waitFor();
});

test("a sequence is built, stops at a step, is stepped and edited, and continues", async (context) => {
  const ada = new Person(context);
  const page = await withCounter(ada);
  await row(page, "Hero").click();
  const panel = await showTab(page, "Sequences");
  await panel.getByRole("button", { name: "Add a sequence" }).last().click();
  const step = (name: string) => panel.getByRole("group", { name, exact: true }).first();
  const add = async (name: string) => {
    await pick(panel.getByRole("button", { name: "Add a step" }).first(), name);
    await step(name).waitFor();
  };
  await add("Repeat");
  await enter(step("Repeat").getByRole("textbox"), "0");
  await add("Add");
  await step("Add").getByText("it names no state").waitFor();
  await enter(step("Add").getByRole("textbox", { name: "Key" }), "coins");
  await add("Move");
  await add("Wait");
  await step("Wait").locator("strong").dragTo(step("Move").locator("strong"));
  await eventually(
    () => panel.locator(".step-row > strong").allTextContents(),
    ["On", "Repeat", "Add", "Wait", "Move"],
  );

  await step("Add").getByRole("button", { name: "Breakpoint" }).click();
  await gameButton(page, "Play").click();
  const current = () => panel.locator("[aria-current=step] > strong").allTextContents();
  await eventually(current, ["Add"]);
  await screenshot(page, "debug-sequence");
  await button(page, "Step over").click();
  await eventually(current, ["Wait"]);
  await showTab(page, "Debug");
  await shows(column(page, "Variables"), "entity /World/Hero");
  await showTab(page, "Sequences");
  await enter(step("Add").getByRole("textbox", { name: "Value" }), "10");
  await button(page, "Continue").click();
  await eventually(current, ["Add"]);
  assert.equal(await state(ada, "coins"), 1);
  await step("Add").getByRole("button", { name: "Breakpoint" }).click();
  await button(page, "Continue").click();
  await eventually(async () => Number(await state(ada, "coins")) % 10 === 1 && (await state(ada, "coins")) !== 1, true);
});

test("a game is rewound and profiled, and a teammate opens the moment with its selection", async (context) => {
  const [ada, ben] = [new Person(context), new Person(context)];
  const page = await withCounter(ada);
  await ben.join(ada);
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await showTab(page, "Debug");
  await button(page, "Record").click();
  await choose(page, "Debug", "Show frame timings");
  await gameButton(page, "Play").click();
  await button(page, "Profile").click();
  await button(page, "Capture 5 seconds").click();
  await column(page, "Hot spots").getByText("Count").waitFor();
  await eventually(async () => (await ticks(page)) > 310, true);
  await page.getByLabel("Frame timings").getByText("GPU").waitFor();
  await screenshot(page, "debug-profile");
  await button(page, "Save trace…").click();
  await enter(field(page, "File name"), "Slow");
  await page.getByRole("dialog").waitFor({ state: "hidden" });
  assert.match(readFileSync(join(ada.project, "Slow.json"), "utf8"), /"name":"scripts.Count".*"name":"gpu"/s);

  await page.getByRole("slider", { name: "Tick" }).fill("20");
  await eventually(() => ticks(page), 20);
  await button(page, "Entities").click();
  await button(page, "/World/Crate").click();
  await shows(column(page, "Now"), "asleep false");
  await row(page, "Crate").click();
  await screenshot(page, "debug-entities");
  await button(page, "Copy link to this moment").first().click();
  await page.getByText("Copied the link").waitFor();
  const link = await page.evaluate(() => navigator.clipboard.readText());
  const { stateHash } = await ada.run<RuntimeReport>("runtime", "query");
  await gameButton(page, "Stop").click();
  await ada.apply({ op: "delete", entity: "/World/Hero" });

  await ben.run("sync");
  const other = await ben.openProject();
  await choose(other, "File", "Links", "Open a link…");
  await enter(field(other, "Link"), link);
  await eventually(() => ticks(other), 20);
  await other.getByText("Paused", { exact: true }).waitFor();
  await other.getByRole("treeitem", { name: "Crate", selected: true }).waitFor();
  assert.equal((await ben.run<RuntimeReport>("runtime", "query")).stateHash, stateHash);
});
