import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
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
import { check, code, goToLineEnd, openScript, SPIN, textOf } from "./support/scripting";

after(closeBrowser);

const write = (contents: string, module = "Spin") => ({ op: "script", module, contents }) as const;

test("a script is made from an example, attached, renamed and deleted", async (context) => {
  const ada = new Person(context);
  const page = await ada.openNewProject();
  await ada.apply({ op: "add", path: "/World/Top" });
  await row(page, "Top").click();
  await field(page, "Translation X").waitFor();
  await choose(page, "Script", "New script…");
  await page.getByRole("radio", { name: /^Spin/ }).check();
  await screenshot(page, "script-new");
  await enter(field(page, "Script name"), "no good");
  await page.getByRole("alert").getByText("no_good").waitFor();
  await enter(field(page, "Script name"), "Twirl");
  await code(page).getByText("behavior").first().waitFor();
  await button(page, "Module: Twirl").waitFor();
  await eventually(() => ada.script("Twirl"), await textOf(page));

  await pick(button(page, "Actions for this script"), "Rename script…");
  await enter(field(page, "Script name"), "Whirl");
  await page.getByRole("tab", { name: "Whirl" }).waitFor();
  await button(page, "Module: Whirl").waitFor();
  await eventually(() => ada.script("Twirl"), undefined);

  await choose(page, "Script", "Delete script…");
  await button(page, "Delete").click();
  await page.getByRole("alert").getByText("/World/Top").waitFor();
  await button(page, "Delete anyway").click();
  await page.getByRole("region", { name: "Script editor" }).waitFor({ state: "detached" });
  await eventually(() => ada.script("Whirl"), undefined);
});

test("typing is helped, checked and saved, and a saved file shows in the editor", async (context) => {
  const ada = new Person(context);
  const page = await ada.openNewProject();
  await ada.apply(write(SPIN));
  await openScript(page, "Spin");
  await code(page).getByText("rotate").hover();
  await page.locator(".api-help").getByText("world:rotate(").waitFor();
  await screenshot(page, "script-hover");

  await goToLineEnd(page, 6);
  await page.keyboard.type("\nif true then\nworld:destroy_af");
  await page.getByRole("option", { name: "destroy_after" }).waitFor();
  await page.locator(".cm-completionInfo").getByText("seconds").first().waitFor();
  await check(page).getByRole("button", { name: /^Line/ }).waitFor();
  await page.locator(".cm-lint-marker-error").waitFor();
  await screenshot(page, "script-completion");
  for (const key of ["Tab", "Tab", "9", "Tab"]) await page.keyboard.press(key);
  await page.keyboard.type("\nend");
  const typed = SPIN.replace("end)", "  if true then\n    world:destroy_after(entity, 9)\n  end\nend)");
  await eventually(() => ada.script("Spin"), typed);
  await check(page).getByText("Saved as you type").waitFor();
  await page.locator(".cm-lint-marker-error").waitFor({ state: "detached" });

  writeFileSync(join(ada.project, "Scripts", "Spin.lua"), `-- 日本語 🎲\n${typed}`.replaceAll("\n", "\r\n"));
  await eventually(() => textOf(page), `-- 日本語 🎲\n${typed}`);
  await goToLineEnd(page, 1);
  await code(page).evaluate((element) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", "!\r\n-- pasted");
    element.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
  });
  const stored = async () => (await ada.script("Spin"))?.replaceAll("\r\n", "\n");
  await eventually(stored, `-- 日本語 🎲!\n-- pasted\n${typed}`);
});

test("two people type at once, see each other's cursors, and each undoes only their own", async (context) => {
  const [ada, ben, cy] = [new Person(context), new Person(context), new Person(context)];
  const adas = await ada.openNewProject();
  await ada.takeName("Ada");
  await ada.apply(write(SPIN));
  await ben.join(ada);
  const bens = await ben.openProject();
  await ben.takeName("Ben");
  await openScript(adas, "Spin");
  await openScript(bens, "Spin");
  await goToLineEnd(adas, 3);
  await goToLineEnd(bens, 7);
  await Promise.all([adas.keyboard.type(" -- by Ada"), bens.keyboard.type(" -- by Ben")]);
  const withBens = SPIN.replace("end)", "end) -- by Ben");
  const withBoth = withBens.replace("90 },", "90 }, -- by Ada");
  for (const page of [adas, bens]) await eventually(() => textOf(page), withBoth);
  await code(adas).locator(".cm-line", { hasText: "by Ben" }).locator('.caret[data-name="Ben"]').waitFor();
  await code(bens).locator(".cm-line", { hasText: "by Ada" }).locator('.caret[data-name="Ada"]').waitFor();
  await bens.keyboard.press("Shift+Home");
  await screenshot(adas, "script-together");

  for (let press = 0; press < 12; press++) await adas.keyboard.press("Control+z");
  for (const page of [adas, bens]) await eventually(() => textOf(page), withBens);
  for (let press = 0; press < 12; press++) await adas.keyboard.press("Control+Shift+Z");
  for (const person of [ada, ben]) await eventually(() => person.script("Spin"), withBoth);
  await button(bens, "Close Spin").click();
  await code(adas).locator(".caret").waitFor({ state: "detached" });

  await cy.join(ada, "viewer");
  const cys = await cy.openProject();
  await openScript(cys, "Spin");
  await check(cys).getByText("Read-only").waitFor();
  await cys.keyboard.type("oops");
  assert.equal(await textOf(cys), withBoth);
});

test("history shows a script's changes, its past text, and restores it", async (context) => {
  const ada = new Person(context);
  const page = await ada.openNewProject();
  const faster = SPIN.replace("90", "180");
  for (const [label, contents] of Object.entries({ First: SPIN, Faster: faster, Last: `-- Last\n${faster}` })) {
    await ada.weft(["-C", ada.project, "apply", "-"], JSON.stringify({ label, ops: [write(contents)] }));
  }
  const history = await showTab(page, "History");
  await history.getByRole("button", { name: "Faster" }).click();
  await eventually(() => history.locator("del").allTextContents(), [SPIN.split("\n")[2]]);
  assert.deepEqual(await history.locator("ins").allTextContents(), [faster.split("\n")[2]]);
  await history.getByRole("button", { name: /^Scripts\/Spin.lua/ }).click();
  await code(page).waitFor();
  await eventually(() => textOf(page), faster);
  await screenshot(page, "script-history");
  await button(page, "Restore only Scripts/Spin.lua").click();
  await eventually(() => ada.script("Spin"), faster);
  await check(page).getByText("Saved as you type").waitFor();
});

test("a review shows both sides of a script, and the merge takes the chosen lines", async (context) => {
  const ada = new Person(context);
  const page = await ada.openNewProject();
  await ada.apply(write(SPIN));
  await ada.run("workspace", "new", "tuning");
  const writeIn = (workspace: string, contents: string) =>
    ada.weft(["-C", ada.project, "--workspace", workspace, "apply", "-"], JSON.stringify({ ops: [write(contents)] }));
  await writeIn("main", SPIN.replace("90", "45"));
  await writeIn("tuning", SPIN.replace("90", "360").replace("end)", "  print(dt)\nend)"));

  const review = await showTab(page, "Review");
  const together = review.getByRole("list", { name: "Scripts after the merge" });
  await together.locator("ins", { hasText: "360" }).waitFor();
  await review.getByRole("button", { name: /^Keep main.*45/ }).click();
  await together.locator("ins", { hasText: "45" }).waitFor();
  await screenshot(page, "script-review");
  await button(page, "Approve and merge").click();
  await review.getByText("has everything").waitFor();
  await ada.run("workspace", "switch", "main");
  await eventually(() => ada.script("Spin"), SPIN.replace("90", "45").replace("end)", "  print(dt)\nend)"));
});
