import assert from "node:assert/strict";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { choose, closeBrowser, enter, eventually, field, row, screenshot } from "./support/browser";
import { Person } from "./support/person";

after(closeBrowser);

test("a scene is exported as .usdz, and that is imported again", async (context) => {
  const ada = new Person(context);
  const page = await ada.openNewProject("starter");
  const output = join(ada.folder, "Level.usdz");
  await choose(page, "File", "Export scene as .usdz…");
  await field(page, "File name").fill("Level");
  await screenshot(page, "export");
  await enter(field(page, "Location"), ada.folder);
  await eventually(() => Promise.resolve(existsSync(output)), true);

  const choosing = page.waitForEvent("filechooser");
  await choose(page, "File", "Import into the scene…");
  await (await choosing).setFiles(output);
  await row(page, "Level").waitFor();
});

test("a file that does not parse is announced, and listed by validation, until it is mended", async (context) => {
  const ada = new Person(context);
  const page = await ada.openNewProject("starter");
  const file = join(ada.project, "Scenes", "Main.usda");
  const good = readFileSync(file, "utf8");
  writeFileSync(file, `${good}\ndef ?\n`);
  const alert = page.getByRole("alert").getByText("Scenes/Main.usda");
  await alert.waitFor();

  await choose(page, "File", "Show problems");
  assert.match((await page.getByRole("list", { name: "Problems" }).textContent()) ?? "", /Scenes\/Main.usda, line \d+/);
  await screenshot(page, "validate");
  writeFileSync(file, good);
  await alert.waitFor({ state: "detached" });
  await page.getByText("No problems found").waitFor();
});
