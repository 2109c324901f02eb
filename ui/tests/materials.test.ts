import assert from "node:assert/strict";
import { after, test } from "node:test";
import type { Route } from "playwright-core";
import {
  button,
  choose,
  closeBrowser,
  dragRight,
  enter,
  eventually,
  field,
  pick,
  row,
  screenshot,
  tile,
} from "./support/browser";
import { writePng } from "./support/image";
import { Person } from "./support/person";

after(closeBrowser);

test("a material is made and scrubbed, with one preview at a time and one undo step", async (context) => {
  const ada = new Person(context);
  const page = await ada.openNewProject();
  const roughness = async () => (await ada.asset("Paint"))?.components.Material?.roughness;
  await button(page, "New material").click();
  await enter(field(page, "New name"), "Paint");
  const preview = page.getByRole("img", { name: "Preview of Paint" });
  await preview.waitFor();

  const previews: Route[] = [];
  const dataOf = (route: Route) => new URL(route.request().url()).searchParams.get("data");
  await page.route(/\/api\/thumbnail\/.*data=/, (route) => void previews.push(route));
  await dragRight(field(page, "Roughness"), 50);
  await eventually(() => field(page, "Roughness").inputValue(), "0.85");
  assert.equal(await roughness(), 0.6, "a preview is not an edit");
  assert.equal(previews.length, 1);
  await previews[0]!.continue();
  await eventually(() => Promise.resolve(previews.slice(1).map(dataOf)), ['{"roughness":0.85}']);
  await previews[1]!.continue();
  await page.unrouteAll();

  await page.mouse.up();
  await eventually(roughness, 0.85);
  await page.keyboard.press("Control+Z");
  await eventually(() => field(page, "Roughness").inputValue(), "0.6");

  await dragRight(field(page, "Roughness"), 50);
  await page.keyboard.press("Escape");
  await page.mouse.up();
  await eventually(() => field(page, "Roughness").inputValue(), "0.6");
  await eventually(async () => (await preview.getAttribute("src"))?.includes("data="), false);

  await field(page, "Roughness").fill("0.2");
  // In one task, so that the copy is made before Weft can have answered the edit.
  await field(page, "Roughness").evaluate((input) => {
    input.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", bubbles: true }));
    document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "d", code: "KeyD", ctrlKey: true, bubbles: true }));
  });
  await enter(field(page, "New name"), "Gloss");
  await eventually(async () => (await ada.asset("Gloss"))?.components.Material?.roughness, 0.2);
  await tile(page, "Paint").click();
  await button(page, "Reset roughness").click();
  await eventually(roughness, 0.6);
});

test("asset fields take only their kind, from a picker or a drag", async (context) => {
  const ada = new Person(context);
  const page = await ada.openNewProject();
  await ada.apply(
    { op: "add", path: "/World/Crate", components: { RenderShape: {}, MaterialBinding: {} } },
    { op: "asset", action: "addMaterial", name: "Oak" },
  );
  await ada.run("import", writePng(ada.folder, "Grain", [120, 80, 40]));
  const idle = () => page.locator("[data-idle=true] .property-name").allTextContents();

  await row(page, "Crate").click();
  await tile(page, "Grain").dragTo(button(page, "Material: None"));
  await button(page, "Material: None").click();
  const options = page.getByRole("dialog", { name: "Material" }).getByRole("option");
  await eventually(
    async () => (await options.allTextContents()).map((text) => text.trim()),
    ["None", "New material", "Oak"],
  );
  await screenshot(page, "asset-picker");
  assert.deepEqual(await idle(), []);
  await enter(page.getByRole("combobox"), "oa");
  await eventually(idle, ["Metallic", "Roughness", "Emissive"]);

  await button(page, "Open Oak").click();
  await tile(page, "Grain").dragTo(button(page, "Color map: None"));
  const grain = await ada.asset("Grain");
  await eventually(async () => (await ada.asset("Oak"))?.components.Material?.colorMap, grain?.id);

  await button(page, "Open Grain").click();
  await page.getByRole("list", { name: "Used by" }).getByText("Oak").click();
  await button(page, "Color map: Grain").waitFor();
  await row(page, "Crate").click();
  await button(page, "Material: Oak").waitFor();
});

test("a material is dropped on a shape, and a click on the shape shows it again", async (context) => {
  const ada = new Person(context);
  const page = await ada.openNewProject();
  const viewport = page.getByTestId("viewport");
  await ada.apply({ op: "asset", action: "addMaterial", name: "Oak" });
  await choose(page, "Add", "Box");
  await field(page, "Translation X").waitFor();
  await page.keyboard.press("f");

  await tile(page, "Oak").dragTo(viewport);
  await button(page, "Open Oak").click();
  await field(page, "Tiles across").waitFor();
  await viewport.click();
  await button(page, "Material: Oak").waitFor();
});

test("path tracing counts its samples, and the shading is remembered", async (context) => {
  const ada = new Person(context);
  const page = await ada.openNewProject();
  const samples = async () => parseInt((await page.getByTestId("samples").textContent()) ?? "");
  await choose(page, "Add", "Box");
  await field(page, "Translation X").waitFor();

  await pick(button(page, "Shading: Lit"), "Path traced");
  await eventually(async () => (await samples()) > 1, true);
  await pick(button(page, "Shading: Path traced"), "Wireframe");
  await page.getByTestId("samples").waitFor({ state: "detached" });
  await page.reload();
  await button(page, "Shading: Wireframe").waitFor();
});
