import assert from "node:assert/strict";
import { after, test } from "node:test";
import type { Step, TileList } from "../src/api/generated";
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
  tile,
} from "./support/browser";
import { writeTriangle } from "./support/model";
import { Person } from "./support/person";
import { fromMiddle, hold, lookDown, sweep } from "./support/viewport";

after(closeBrowser);

function box(name: string, x = 0, y = 0): Step {
  return { op: "add", path: `/World/${name}`, components: { RenderShape: {}, Transform: { translation: [x, y, 0] } } };
}

const names = async (person: Person) => (await person.entities()).slice(1).map(({ name }) => name);
const place = async (person: Person, name: string) => (await person.entity(name))?.world.translation;

test("a block is added, a drag is cancelled, and it is scaled and moved on the grid", async (context) => {
  const ada = new Person(context);
  const page = await ada.openNewProject();
  await choose(page, "Add", "Block");
  await eventually(() => place(ada, "Block"), [0, 1, 0]);
  await lookDown(page);

  await page.getByRole("button", { name: /^Snapping/ }).click();
  await page.getByRole("checkbox", { name: "Snap to the grid" }).check();
  await enter(field(page, "Move by"), "2");
  await page.keyboard.press("Escape");
  await hold(page, await fromMiddle(page, 70), await fromMiddle(page, 200));
  await page
    .getByTestId("readout")
    .getByText(/^X (?!0)\d*[02468] /)
    .waitFor();
  await screenshot(page, "moving");
  await page.keyboard.press("Escape");
  await page.mouse.up();
  await eventually(() => field(page, "Translation X").inputValue(), "0");

  await page.keyboard.press("r");
  await sweep(page, await fromMiddle(page, 70), await fromMiddle(page, 140));
  await eventually(async () => (await ada.entity("Block"))?.components.Transform?.scale, [2, 1, 1]);
  await page.keyboard.press("w");
  await sweep(page, await fromMiddle(page, 70), await fromMiddle(page, 200));
  await eventually(async () => ((await place(ada, "Block"))?.[0] || NaN) % 2, 0);
});

test("a model is dragged in turned, stamped, box selected, grouped, and pasted", async (context) => {
  const ada = new Person(context);
  const page = await ada.openNewProject();
  await ada.run("import", writeTriangle(ada.folder, "Sail")[0]!);
  await tile(page, "Sail").hover();
  await page.mouse.down();
  await page.mouse.move(...(await fromMiddle(page, -60)), { steps: 4 });
  await page.keyboard.press("z");
  await page.mouse.up();
  await eventually(async () => (await ada.entity("Sail"))?.components.Transform?.rotation, [0, 90, 0]);

  await page.mouse.move(...(await fromMiddle(page, 60)));
  await page.keyboard.press("s");
  await eventually(async () => (await names(ada)).length, 2);
  await sweep(page, await fromMiddle(page, -220, 150), await fromMiddle(page, 220, -150));
  await page.getByRole("heading", { name: "2 entities" }).waitFor();
  await page.keyboard.press("Control+g");
  await row(page, "Group").waitFor();
  await page.keyboard.press("Control+c");
  await page.keyboard.press("Control+v");
  await eventually(async () => (await names(ada)).length, 6);
});

test("tiles are painted with a model from the palette, and one undo takes back a stroke", async (context) => {
  const ada = new Person(context);
  const page = await ada.openNewProject();
  const count = async () => (await ada.run<TileList>("tiles", "list", "/World/TileLayer")).tiles.length;
  await ada.run("import", writeTriangle(ada.folder, "Sail")[0]!);
  await choose(page, "Add", "Tile layer");
  const sail = page.getByRole("group", { name: "Palette" }).getByRole("button", { name: "Sail" });
  await sail.click();
  await eventually(() => sail.getAttribute("aria-pressed"), "true");
  await eventually(() => sail.locator("img").getAttribute("data-state"), "shown");
  await button(page, "Rectangle").click();
  await lookDown(page);

  await hold(page, await fromMiddle(page, -100, -60), await fromMiddle(page, 100, 60));
  const size = /^(\d+) × (\d+)$/;
  await page.getByTestId("readout").getByText(size).waitFor();
  await screenshot(page, "painting");
  await page.mouse.up();
  await eventually(async () => (await count()) > 3, true);
  assert.equal(await page.getByRole("treeitem").count(), 2);
  await page.keyboard.press("Control+z");
  await eventually(count, 0);
});

test("several entities are edited at once, aligned and repeated", async (context) => {
  const ada = new Person(context);
  const page = await ada.openNewProject();
  const places = () => Promise.all(["A", "B"].map((name) => place(ada, name)));
  await ada.apply(box("A", 1, 4), box("B", 3, 5), {
    op: "set",
    entity: "/World/B",
    component: "Light",
    data: { intensity: 6 },
  });
  await row(page, "A").click();
  await row(page, "B").click({ modifiers: ["Shift"] });
  await eventually(() => field(page, "Translation X").getAttribute("placeholder"), "Mixed");
  assert.equal(await field(page, "Translation Z").inputValue(), "0");
  await screenshot(page, "mixed");
  await enter(field(page, "Translation X"), "2");
  await eventually(places, [
    [2, 4, 0],
    [2, 5, 0],
  ]);

  await pick(button(page, "Actions for light"), "Copy");
  await pick(button(page, "Actions for light"), "Paste light");
  await eventually(async () => (await ada.entity("A"))?.components.Light?.intensity, 6);

  await choose(page, "Edit", "Arrange", "Align", "Y: lowest");
  await eventually(places, [
    [2, 4, 0],
    [2, 4, 0],
  ]);
  await choose(page, "Edit", "Arrange", "Duplicate with an offset…");
  await field(page, "Copies").fill("3");
  await button(page, "Duplicate").click();
  await eventually(async () => (await names(ada)).length, 8);
});

test("the outliner searches, reorders, hides and locks", async (context) => {
  const ada = new Person(context);
  const page = await ada.openNewProject();
  await ada.apply(box("Door"), box("Wall"), { op: "add", path: "/World/Wall/Torch", components: { Light: {} } });
  await row(page, "Wall").dragTo(row(page, "Door"), { targetPosition: { x: 80, y: 2 } });
  await eventually(() => names(ada), ["Wall", "Torch", "Door"]);
  await page.keyboard.press("Control+ArrowDown");
  await eventually(() => names(ada), ["Door", "Wall", "Torch"]);

  await page.keyboard.press("F3");
  await field(page, "Find an entity").fill("light");
  await eventually(() => page.getByRole("treeitem").allTextContents(), ["World", "Wall", "Torch"]);
  await page.keyboard.press("Escape");

  const { revision } = await ada.run<{ revision: string }>("status");
  await row(page, "Door").hover();
  await row(page, "Door").locator("[data-kind=hide]").click();
  await row(page, "Wall").click({ button: "right" });
  await page.getByRole("menu").getByText("Lock or unlock").click();
  await page.reload();
  await eventually(
    () => Promise.all(["Door", "Wall"].map((name) => row(page, name).getAttribute("aria-description"))),
    ["Hidden", "Locked"],
  );
  assert.equal((await ada.run<{ revision: string }>("status")).revision, revision);
});

test("the world's page sets the sky, the sun and gravity", async (context) => {
  const ada = new Person(context);
  const page = await ada.openNewProject();
  await showTab(page, "World");
  await button(page, "Add a sun").click();
  await enter(field(page, "Elevation"), "20");
  await eventually(async () => (await ada.entity("Sun"))?.components.Transform?.rotation, [-20, 30, 0]);
  await button(page, "Add finish").click();
  await enter(field(page, "Occlusion radius"), "2");
  await enter(field(page, "Acceleration Y"), "-1.6");
  await eventually(async () => {
    const { Finish, Gravity } = (await ada.entity("World"))?.components ?? {};
    return [Finish?.occlusionRadius, Gravity?.acceleration];
  }, [2, [0, -1.6, 0]]);
  await screenshot(page, "world");
});
