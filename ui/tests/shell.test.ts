import assert from "node:assert/strict";
import { after, test } from "node:test";
import axe from "axe-core";
import type { Page } from "playwright-core";
import { button, choose, closeBrowser, eventually, field, row, screenshot, showTab } from "./support/browser";
import { Person } from "./support/person";
import { fromMiddle, hold } from "./support/viewport";

after(closeBrowser);

/** In both themes. */
async function seriousFaults(page: Page): Promise<string[]> {
  const faults: string[] = [];
  await page.evaluate(axe.source);
  for (const theme of ["light", "dark"]) {
    const { violations } = await page.evaluate((theme) => {
      document.documentElement.dataset.theme = theme;
      return (window as unknown as { axe: typeof axe }).axe.run({ resultTypes: ["violations"] });
    }, theme);
    for (const { id, nodes } of violations.filter(({ impact }) => impact === "serious" || impact === "critical")) {
      faults.push(...nodes.map(({ target, any }) => `${theme} ${id} at ${target.join()}: ${any[0]?.message}`));
    }
  }
  return faults;
}

test("axe finds no serious fault in the start screen, any panel, a menu or a dialog", async (context) => {
  const ada = new Person(context);
  const faults = new Set<string>();
  const check = async (page: Page) => (await seriousFaults(page)).forEach((fault) => faults.add(fault));
  const start = await ada.openStartScreen();
  await start.getByRole("button", { name: "New project" }).waitFor();
  await check(start);
  await ada.stop();

  const page = await ada.openNewProject("starter");
  await choose(page, "Add", "Block");
  await field(page, "Translation X").waitFor();
  for (const tab of await page.getByRole("tab").all()) {
    await tab.click();
    await eventually(() => page.getByRole("status", { name: "Loading" }).count(), 0);
    await check(page);
  }
  await choose(page, "Add", "Tile layer");
  await page.getByRole("group", { name: "Palette" }).waitFor();
  await choose(page, "Edit", "Arrange");
  await check(page);
  await screenshot(page, "menus");
  await page.mouse.click(...(await fromMiddle(page, 200)), { button: "middle" });
  for (const item of ["Keyboard shortcuts…", "Share…"]) {
    await choose(page, "File", item);
    await check(page);
    await page.keyboard.press("Escape");
  }
  await page.keyboard.press("Control+k");
  await check(page);
  assert.deepEqual([...faults], []);
});

test("a shortcut is rebound, is taken from its last owner, and lasts into another project", async (context) => {
  const ada = new Person(context);
  const page = await ada.openNewProject();
  await choose(page, "File", "Keyboard shortcuts…");
  await field(page, "Find a command or a key").fill("tool:");
  await button(page, "Shortcut of Tool: Rotate: E").click();
  await page.keyboard.press("r");
  await page.getByText("R was taken from: Tool: Scale.").waitFor();
  await screenshot(page, "shortcuts");
  await button(page, "Done").click();
  await choose(page, "View", "Theme", "Light theme");
  await eventually(() => ada.preferences(), {
    "shortcut.tool.tools.rotate": "R",
    "shortcut.tool.tools.scale": "",
    theme: "light",
  });

  await ada.stop();
  const other = await ada.openStartScreen();
  await other.getByRole("button", { name: ada.project }).click();
  await row(other, "World").click();
  await other.keyboard.press("r");
  await eventually(() => button(other, "Rotate").getAttribute("aria-pressed"), "true");
  assert.equal(await other.locator("html").getAttribute("data-theme"), "light");
});

test("a problem leads to its entity in another scene, or to its line", async (context) => {
  const ada = new Person(context);
  const page = await ada.openNewProject();
  await ada.run("scene", "new", "Cave");
  const lost = { op: "add", path: "/World/Bat", components: { Joint: {} } };
  await ada.weft(["-C", ada.project, "--scene", "Cave", "apply", "-"], JSON.stringify({ ops: [lost] }));
  await ada.apply({ op: "script", module: "scripts.Fly", contents: "local a = 1\nlocal = 2\nreturn {}\n" });
  const problems = await showTab(page, "Problems");

  await problems.getByRole("button", { name: "/World/Bat" }).click();
  await eventually(() => field(page, "Name").inputValue(), "Bat");
  await problems.getByRole("button", { name: "Scripts/Fly.lua, line 2" }).click();
  await eventually(() => page.locator(".cm-activeLine").textContent(), "local = 2");
  await screenshot(page, "problems");
});

test("the viewport takes the full screen, flies without changing tool, and has a menu", async (context) => {
  const ada = new Person(context);
  const page = await ada.openNewProject("starter");
  const frames = async () => Number(await page.getByTestId("viewport").getAttribute("data-frames"));
  await page.keyboard.press("F11");
  await row(page, "World").waitFor({ state: "hidden" });
  await button(page, "Leave the full screen").click();
  await row(page, "World").waitFor();

  await hold(page, await fromMiddle(page), await fromMiddle(page, 20), "right");
  await page.keyboard.down("e");
  const before = await frames();
  await eventually(async () => (await frames()) > before + 5, true);
  await page.keyboard.up("e");
  await page.mouse.up({ button: "right" });
  assert.equal(await button(page, "Move").getAttribute("aria-pressed"), "true");

  await page.mouse.click(...(await fromMiddle(page)), { button: "right" });
  await page.getByRole("menu", { name: "Viewport" }).getByText("Paste").waitFor();
});
