import assert from "node:assert/strict";
import { after, test } from "node:test";
import { button, choose, closeBrowser, dragRight, enter, eventually, field, row, tile } from "./support/browser";
import { writeTriangle } from "./support/model";
import { Person } from "./support/person";

after(closeBrowser);

test("the start screen makes a project, and lists it once it is closed", async (context) => {
  const ada = new Person(context);
  const page = await ada.openStartScreen();
  await page.getByRole("button", { name: "New project" }).click();
  assert(!page.url().includes("token"));
  await field(page, "Project name").fill("Game");
  await enter(field(page, "Location"), ada.folder);

  await row(page, "World").waitFor();
  await eventually(async () => Number(await page.getByTestId("viewport").getAttribute("data-frames")) > 0, true);
  assert((await ada.entities()).length > 1);

  await page.getByRole("menuitem", { name: "File" }).click();
  await page.getByRole("menuitem", { name: "Close project" }).click();
  await page.getByRole("button", { name: ada.project }).click();
  await row(page, "World").waitFor();
});

test("a box is added, typed into, scrubbed, reset and renamed", async (context) => {
  const ada = new Person(context);
  const page = await ada.openNewProject();
  const transform = async (name: string) => (await ada.entity("Box"))?.components.Transform?.[name];
  await page.getByRole("menuitem", { name: "Add" }).click();
  await page.getByRole("menuitem", { name: "Box" }).click();

  await enter(field(page, "Scale X"), "(1 + 2) * 2");
  await eventually(() => transform("scale"), [6, 1, 1]);

  await dragRight(field(page, "Scale Y"), 50);
  await eventually(() => field(page, "Scale Y").inputValue(), "1.5");
  assert.deepEqual(await transform("scale"), [6, 1, 1], "a preview is not an edit");
  await page.mouse.up();
  await eventually(() => transform("scale"), [6, 1.5, 1]);

  await dragRight(field(page, "Scale Z"), 50);
  await page.keyboard.press("Escape");
  await page.mouse.up();
  await eventually(() => field(page, "Scale Z").inputValue(), "1");

  await button(page, "Reset scale").click();
  await eventually(() => transform("scale"), [1, 1, 1]);

  await enter(field(page, "Color"), "#ff0000");
  await eventually(async () => (await ada.entity("Box"))?.components.RenderShape?.color, [1, 0, 0]);

  await row(page, "Box").click();
  await page.keyboard.press("F2");
  await enter(field(page, "New name"), "Crate");
  await eventually(async () => (await ada.entity("Crate"))?.path, "/World/Crate");
});

test("rows are dragged into each other, duplicated from the palette and deleted", async (context) => {
  const ada = new Person(context);
  const page = await ada.openNewProject();
  const count = async () => (await ada.entities()).length;
  await ada.apply({ op: "add", path: "/World/Shelf" }, { op: "add", path: "/World/Jar" });

  await row(page, "Jar").dragTo(row(page, "Shelf"));
  await eventually(async () => (await ada.entity("Jar"))?.path, "/World/Shelf/Jar");

  await page.keyboard.press("Control+K");
  await enter(page.getByRole("combobox"), "dupl");
  await eventually(count, 4);
  await page.keyboard.press("Delete");
  await eventually(count, 3);
});

test("an edit from elsewhere leaves a half-typed field alone", async (context) => {
  const ada = new Person(context);
  const page = await ada.openNewProject();
  await ada.apply({ op: "add", path: "/World/Jar" });
  await row(page, "Jar").click();
  await field(page, "Translation X").fill("12");

  await ada.apply({ op: "set", entity: "/World/Jar", component: "Transform", data: { translation: [5, 6, 7] } });
  await eventually(() => field(page, "Translation Y").inputValue(), "6");
  assert.equal(await field(page, "Translation X").inputValue(), "12");

  await page.keyboard.press("Enter");
  await eventually(async () => (await ada.entity("Jar"))?.components.Transform?.translation, [12, 6, 7]);
});

test("a glTF is uploaded with its buffer, and placed again from the assets", async (context) => {
  const ada = new Person(context);
  const page = await ada.openNewProject();
  const models = async () => (await ada.entities()).filter((entity) => entity.components.MeshAsset?.asset).length;

  const choosing = page.waitForEvent("filechooser");
  await choose(page, "File", "Import into the scene…");
  await (await choosing).setFiles(writeTriangle(ada.folder, "Sail"));
  await eventually(models, 1);

  await tile(page, "Sail").dragTo(page.getByTestId("viewport"));
  await eventually(models, 2);
});

test("the page says so when Weft stops", async (context) => {
  const ada = new Person(context);
  const page = await ada.openNewProject();
  await ada.stop();
  await eventually(() => page.getByTestId("sync-state").textContent(), "Connection lost");
  assert(await button(page, "Add an entity").isDisabled());
});

test("a second person joins by invite and sees edits, and their odd name stays text", async (context) => {
  const [ada, bob] = [new Person(context), new Person(context)];
  const oddName = "<img src=x onerror=alert(1)>";
  const adas = await ada.openNewProject();
  const state = () => adas.getByTestId("sync-state").textContent();
  await eventually(state, "Offline");
  await button(adas, "Share").click();
  await button(adas, "Create invite").click();
  const ticket = await field(adas, "Invite").inputValue();

  const bobs = await bob.openStartScreen();
  await enter(field(bobs, "Your name"), oddName);
  await bobs.getByRole("button", { name: "Join a project" }).click();
  await field(bobs, "Invite").fill(ticket);
  await field(bobs, "Folder name").fill("Game");
  await enter(field(bobs, "Location"), bob.folder);
  await row(bobs, "World").waitFor();

  await adas.getByRole("list", { name: "Members" }).getByText(oddName).waitFor();
  assert.equal(await adas.locator("img[src=x]").count(), 0);
  await button(adas, "Close").click();
  await eventually(state, "Synced");

  await button(adas, "Add an entity").click();
  await adas.getByRole("menuitem", { name: "Sphere" }).click();
  await enter(field(adas, "Translation Y"), "4");
  await row(bobs, "Sphere").click();
  await eventually(() => field(bobs, "Translation Y").inputValue(), "4");
  await eventually(state, "Synced");
});
