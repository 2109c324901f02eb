import assert from "node:assert/strict";
import { after, test } from "node:test";
import type { Page } from "playwright-core";
import { changedSpan } from "../src/lib/changedSpan";
import { button, closeBrowser, eventually, field, pick, row, screenshot, showTab } from "./support/browser";
import { Person } from "./support/person";

after(closeBrowser);

const code = (page: Page) => field(page, "Layer source");
const check = (page: Page) => page.getByRole("status", { name: "Source check" });

/** Types a line before the brace that closes the root prim. */
async function typeInWorld(page: Page, text: string) {
  await code(page).locator(".cm-line", { hasText: /^}$/ }).last().click();
  await page.keyboard.press("Home");
  await page.keyboard.press("Enter");
  await page.keyboard.press("ArrowUp");
  await page.keyboard.type(text);
}

test("a changed span leaves the common start and end alone", () => {
  assert.deepEqual(changedSpan("a = 1;", "a = 25;"), { from: 4, to: 5, insert: "25" });
  assert.deepEqual(changedSpan("aa", "aaa"), { from: 2, to: 2, insert: "a" });
  assert.deepEqual(changedSpan("aba", "a"), { from: 1, to: 3, insert: "" });
});

test("the source follows the project, marks an error, and applies only once it is valid", async (context) => {
  const ada = new Person(context);
  const page = await ada.openNewProject();
  await showTab(page, "Source");
  await code(page).waitFor();
  await ada.apply({ op: "add", path: "/World/Jar" });
  await code(page).getByText('"Jar"').waitFor();
  await row(page, "Jar").click();

  // H, I and C are shortcuts elsewhere, as Delete is.
  await typeInWorld(page, 'def Xform "chili" { ? }');
  const line = await page.locator(".cm-lineNumbers .cm-activeLineGutter").textContent();
  await check(page)
    .getByRole("button", { name: `Line ${line}` })
    .waitFor();
  await page.locator(".cm-lint-marker-error").waitFor();
  assert(await button(page, "Apply").isDisabled());
  await screenshot(page, "source-error");
  await page.keyboard.press("Control+Enter");

  for (const key of ["ArrowLeft", "ArrowLeft", "ArrowLeft", "Delete"]) await page.keyboard.press(key);
  await check(page).getByText("Valid.").waitFor();
  assert.equal(await ada.entity("chili"), undefined);
  await page.keyboard.press("Control+S");
  await row(page, "chili").waitFor();
  await check(page).getByText("Follows the project").waitFor();
  assert(await ada.entity("Jar"));
  assert.equal(await page.getByRole("tab", { name: "Inspector" }).getAttribute("aria-selected"), "true");

  await page.keyboard.press("Control+F");
  await page.keyboard.type("Xform");
  await page.locator(".cm-searchMatch").first().waitFor();
  await screenshot(page, "source-search");
});

test("unapplied text outlasts other edits, panels and layers, and merges when applied", async (context) => {
  const ada = new Person(context);
  const page = await ada.openNewProject();
  await ada.apply({ op: "layer", action: "add", name: "Night" });
  await showTab(page, "Source");
  await typeInWorld(page, 'def Xform "Mine" {}');

  await ada.apply({ op: "add", path: "/World/Theirs" });
  await check(page).getByText("The layer has changed").waitFor();
  await showTab(page, "Assets");
  await showTab(page, "Source");
  await pick(button(page, "File: Scenes/Main.usda (edited)"), "Scenes/Layers/Night.usda");
  await check(page).getByText("Follows the project").waitFor();
  await code(page).press("Control+End");
  await page.keyboard.type("oops");
  await button(page, "Discard").click();
  await code(page).getByText("oops").waitFor({ state: "detached" });

  await pick(button(page, "File: Scenes/Layers/Night.usda"), "Scenes/Main.usda (edited)");
  await button(page, "Apply").click();
  await eventually(async () => (await ada.entities()).map(({ name }) => name).sort(), ["Mine", "Theirs", "World"]);
});

test("the source is read-only while looking at the past", async (context) => {
  const ada = new Person(context);
  const page = await ada.openNewProject();
  await ada.apply({ op: "add", path: "/World/Jar" });
  await ada.apply({ op: "add", path: "/World/Lid" });
  await showTab(page, "Source");
  await (await showTab(page, "History")).getByRole("button", { name: "Add /World/Jar" }).click();
  await check(page).getByText("Read-only").waitFor();
  await code(page).pressSequentially("oops");
  assert(!(await code(page).textContent())?.includes("oops"));
});
