import assert from "node:assert/strict";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import type { Locator, Page } from "playwright-core";
import type { Step } from "../src/api/generated";
import { button, choose, closeBrowser, enter, eventually, field, pick, row, screenshot, tile } from "./support/browser";
import { png, writePng } from "./support/image";
import { writeTriangle } from "./support/model";
import { Person } from "./support/person";

after(closeBrowser);

const material = (name: string, folder = ""): Step => ({ op: "asset", action: "addMaterial", name, folder });
const grid = (page: Page) => page.getByRole("listbox", { name: "Assets" });
const crumb = (page: Page, name: string) => page.getByRole("navigation").getByRole("button", { name, exact: true });
const paths = async (person: Person) => (await person.assets()).map(({ path }) => path).sort();

function tileNames(page: Page): Promise<string[]> {
  return grid(page).getByRole("option").allTextContents();
}

async function fromMenu(target: Locator, item: string) {
  await target.click({ button: "right" });
  await target.page().getByRole("menu").getByRole("menuitem", { name: item, exact: true }).click();
}

async function giveFiles(page: Page, ask: () => Promise<void>, files: string | string[]) {
  const choosing = page.waitForEvent("filechooser");
  await ask();
  await (await choosing).setFiles(files);
}

test("files go into a new folder without being placed, and are renamed and moved", async (context) => {
  const ada = new Person(context);
  const page = await ada.openNewProject();
  await page.getByText("No assets yet").waitFor();
  await screenshot(page, "assets-empty");
  await pick(button(page, "Add an asset"), "New folder");
  await enter(field(page, "New name"), "Props");
  await tile(page, "Props").dblclick();
  await page.getByText("This folder is empty").waitFor();

  const files = [...writeTriangle(ada.folder, "Sail"), writePng(ada.folder, "Cloth", [200, 30, 30])];
  await giveFiles(page, () => button(page, "Import into this folder").click(), files);
  await eventually(() => paths(ada), ["Assets/Props/Cloth.png", "Assets/Props/Sail/Sail.gltf"]);
  assert.equal((await ada.entities()).length, 1, "nothing is placed");
  await tile(page, "Sail").locator("img").waitFor();

  await tile(page, "Cloth").click();
  await page.getByText("4 × 4 px").waitFor();
  await page.keyboard.press("F2");
  await enter(field(page, "New name"), "Canvas");
  await tile(page, "Canvas").dragTo(crumb(page, "Assets"));
  await eventually(() => paths(ada), ["Assets/Canvas.png", "Assets/Props/Sail/Sail.gltf"]);

  await crumb(page, "Assets").click();
  await tile(page, "Canvas").dragTo(tile(page, "Props"));
  await eventually(() => tileNames(page), ["Props"]);
  await fromMenu(tile(page, "Props"), "Rename");
  await enter(field(page, "New name"), "Ship");
  await eventually(async () => (await ada.assets()).map(({ folder }) => folder), ["Ship", "Ship"]);
  await page.keyboard.press("Control+Z");
  await eventually(() => tileNames(page), ["Props"]);
});

test("a chosen folder is imported with what is under it, except hidden files", async (context) => {
  const ada = new Person(context);
  const page = await ada.openNewProject();
  const kit = join(ada.folder, "Kit");
  for (const name of ["Boats", ".cache"]) mkdirSync(join(kit, name), { recursive: true });
  writeTriangle(join(kit, "Boats"), "Sail");
  writePng(join(kit, ".cache"), "Stale", [0, 0, 0]);
  writePng(kit, "Cloth", [200, 30, 30]);
  await giveFiles(page, () => button(page, "Import a folder…").click(), kit);
  await eventually(async () => (await ada.assets()).map(({ name }) => name), ["Cloth", "Sail"]);
});

test("a file that is dropped on a folder is imported into it", async (context) => {
  const ada = new Person(context);
  const page = await ada.openNewProject();
  await ada.apply(material("Oak", "Wood"));
  const box = await tile(page, "Wood").boundingBox();
  assert(box);
  const dataTransfer = await page.evaluateHandle(
    (bytes) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([new Uint8Array(bytes)], "Grain.png"));
      return transfer;
    },
    [...png([120, 80, 40])],
  );
  await tile(page, "Wood").evaluate(
    (element, drop) => element.dispatchEvent(new DragEvent("drop", { bubbles: true, cancelable: true, ...drop })),
    { dataTransfer, clientX: box.x + 20, clientY: box.y + 20 },
  );
  await eventually(() => paths(ada), ["Assets/Wood/Grain.png", "Assets/Wood/Oak.material"]);
});

test("the keyboard finds, opens and moves assets, and folders refuse a clash", async (context) => {
  const ada = new Person(context);
  const page = await ada.openNewProject();
  await ada.apply(material("Oak", "Wood/Hard"), material("Pine", "Wood"), material("Steel", "Metal"));
  await ada.run("import", writePng(ada.folder, "Oak grain", [120, 80, 40]));

  await page.keyboard.press("Control+Shift+F");
  await page.getByRole("searchbox").fill("oak");
  await eventually(() => tileNames(page), ["Oak", "Oak grain"]);
  await button(page, "Only images").click();
  await eventually(() => tileNames(page), ["Oak grain"]);
  await page.getByRole("searchbox").fill("pine");
  await button(page, "Show everything").click();
  await eventually(() => tileNames(page), ["Metal", "Wood", "Oak grain"]);

  await grid(page).focus();
  for (const key of ["Home", "ArrowRight", "Enter"]) await page.keyboard.press(key);
  await eventually(() => tileNames(page), ["Hard", "Pine"]);
  await page.keyboard.press("Control+a");
  await choose(page, "Asset", "Move to a folder…");
  await enter(page.getByRole("combobox", { name: "Find a folder" }), "metal");
  await eventually(async () => (await ada.asset("Oak"))?.folder, "Metal/Hard");
  await page.getByText("This folder is empty").waitFor();

  await grid(page).press("Backspace");
  await page.keyboard.press("F2");
  await enter(field(page, "New name"), "metal");
  await page.getByText("There is a folder called “metal”").waitFor();
  await page.keyboard.press("Delete");
  await eventually(() => tileNames(page), ["Metal", "Oak grain"]);
});

test("a model is placed, described, credited and replaced, and leads to its users", async (context) => {
  const ada = new Person(context);
  const page = await ada.openNewProject();
  await ada.run("import", writeTriangle(ada.folder, "Sail")[0]!);
  await tile(page, "Sail").dblclick();
  await field(page, "Translation X").waitFor();

  await tile(page, "Sail").click();
  await page.getByText("1 × 1 × 0 m").waitFor();
  await enter(field(page, "Author"), "Ada");
  await enter(field(page, "Scale"), "2");
  await page.getByText("2 × 2 × 0 m").waitFor();
  const before = await ada.asset("Sail");
  assert.equal(before?.components.Credit?.author, "Ada");

  const wider = writeTriangle(ada.folder, "Wider", 3);
  await giveFiles(page, () => fromMenu(tile(page, "Sail"), "Replace with another file…"), wider);
  await page.getByText("6 × 2 × 0 m").waitFor();
  assert.deepEqual(
    (await ada.assets()).map(({ id }) => id),
    [before.id],
  );

  await page.getByRole("list", { name: "Used by" }).getByText("/World/Sail").click();
  await field(page, "Translation X").waitFor();
});

test("deleting names the users first, and takes the asset rather than the selected entity", async (context) => {
  const ada = new Person(context);
  const page = await ada.openNewProject();
  await ada.run("import", writeTriangle(ada.folder, "Sail")[0]!, "--at", "/World/Jib");
  await row(page, "Jib").click();
  await tile(page, "Sail").click();
  const dialog = page.getByRole("dialog", { name: "Delete Sail?" });

  await page.keyboard.press("Delete");
  await dialog.getByText("/World/Jib").waitFor();
  await screenshot(page, "assets-delete");
  await button(page, "Cancel").click();
  assert(await ada.asset("Sail"));

  await page.keyboard.press("Delete");
  await button(page, "Delete anyway").click();
  await button(page, "Asset: Missing asset").waitFor();
  assert.deepEqual(await ada.assets(), []);

  await choose(page, "Asset", "Collect unused originals…");
  await page.getByRole("button", { name: /^Free / }).click();
  await page.getByText(/^Freed /).waitFor();
  await choose(page, "Asset", "Collect unused originals…");
  await page.getByText("Nothing to collect").waitFor();
  await button(page, "Done").click();
  await page.keyboard.press("Control+Z");
  await button(page, "Asset: Sail").waitFor();
  await tile(page, "Sail").click();
  await page.getByText("1 × 1 × 0 m").waitFor();
});

test("of a thousand assets, only those in sight are drawn", async (context) => {
  const ada = new Person(context);
  const page = await ada.openNewProject();
  const asked = new Set<string>();
  page.on("request", (request) => request.url().includes("/api/thumbnail/") && asked.add(request.url()));
  await ada.apply(...Array.from({ length: 1000 }, (_, index) => material(`Paint ${index + 1}`)));
  await tile(page, "Paint 1").locator("img").waitFor();
  await grid(page).press("End");
  await tile(page, "Paint 1000").locator("img").waitFor();
  assert((await tileNames(page)).length < 100);
  assert(asked.size < 100);
});
