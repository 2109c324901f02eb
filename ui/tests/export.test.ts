import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import {
  button,
  choose,
  closeBrowser,
  enter,
  eventually,
  field,
  launchWithGraphics,
  pick,
  screenshot,
} from "./support/browser";
import { Person } from "./support/person";

before(launchWithGraphics);
after(closeBrowser);

test("a game is set up, refused, exported and previewed in the dialog", async (context) => {
  const ada = new Person(context);
  ada.copyExample("menus");
  const page = await ada.openProject();
  const dialog = page.getByRole("dialog");
  const settings = async () => (await ada.entity("World"))?.components.Export;
  await choose(page, "File", "Export the game…");
  await enter(field(page, "Title"), "Star Yard");
  await pick(button(page, "Choose the first scene"), "Yard");
  await enter(field(page, "Include"), "Nothing");
  await eventually(
    async () => [(await settings())?.title, (await settings())?.scene, (await settings())?.include],
    ["Star Yard", "Yard", "Nothing"],
  );
  await button(page, "Export").click();
  await dialog.getByText(/nothing is called "Nothing"/).waitFor();
  await ada.run("undo");
  await eventually(() => field(page, "Include").inputValue(), "");
  await screenshot(page, "export");

  await button(page, "Export").click();
  await dialog.getByRole("listitem").filter({ hasText: "Assets/Star.png" }).waitFor();
  await screenshot(page, "exported");
  assert(existsSync(join(ada.folder, "Game-web", "index.html")));
  const [preview] = await Promise.all([page.context().waitForEvent("page"), button(page, "Preview").click()]);
  await preview.getByRole("heading", { name: "Star Yard" }).waitFor();
  assert.equal((await fetch(new URL("../Game/project.json", preview.url()))).status, 404);
});

test("Share opens a live player in this browser, and gives a phone's link", async (context) => {
  const ada = new Person(context);
  const page = await ada.openNewProject();
  await button(page, "Share").click();
  await page.getByRole("radio", { name: /^Player/ }).check();
  await button(page, "Create invite").click();
  await field(page, "The relay's web address").fill("https://relay.example/play/");
  assert.match(await field(page, "Link for a browser").inputValue(), /^https:\/\/relay.example\/play\/#weft/);
  await screenshot(page, "share-web");
  await Promise.all([page.context().waitForEvent("page"), button(page, "Play in this browser").click()]);
  await eventually(async () => (await ada.run<{ runtimes: unknown[] }>("runtime", "list")).runtimes.length, 1);
});
