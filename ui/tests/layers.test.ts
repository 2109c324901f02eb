import assert from "node:assert/strict";
import { after, test } from "node:test";
import type { Page } from "playwright-core";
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

after(closeBrowser);

const sublayers = (page: Page) => page.getByRole("list", { name: "Sublayers" }).getByRole("listitem").allTextContents();
const origin = (page: Page, name: string) => page.getByRole("button", { name: `Source of ${name}` });
const addLayer = (name: string) => ({ op: "layer", action: "add", name }) as const;

test("edits go to the chosen layer, which is muted, renamed and merged", async (context) => {
  const ada = new Person(context);
  const page = await ada.openNewProject();
  const scale = async () => (await ada.entity("Jar"))?.components.Transform?.scale;
  await ada.apply({ op: "add", path: "/World/Jar" });
  await row(page, "Jar").click();

  await choose(page, "Layer", "New layer…");
  await enter(field(page, "Layer name"), "a:b");
  await page
    .getByRole("dialog")
    .getByRole("alert")
    .getByText(/^"a:b" cannot be/)
    .waitFor();
  await enter(field(page, "Layer name"), "Dressing");
  await button(page, "Dressing").click();
  await button(page, "Edit target: Dressing").waitFor();
  await enter(field(page, "Scale X"), "3");
  await button(page, "Source of scale: Layer Dressing, an override").waitFor();

  await button(page, "Mute Dressing").click();
  await eventually(scale, [1, 1, 1]);
  await page.getByRole("status", { name: "Edit target" }).waitFor({ state: "detached" });
  await button(page, "Unmute Dressing").click();
  await eventually(scale, [3, 1, 1]);

  await button(page, "Dressing").press("F2");
  await enter(field(page, "Layer name"), "Props");
  await pick(button(page, "Actions for Props"), "Merge into the root layer");
  await eventually(() => sublayers(page), []);
  assert.deepEqual(await scale(), [3, 1, 1]);
});

test("layers are reordered by dragging and from the keyboard, and Delete takes the layer alone", async (context) => {
  const ada = new Person(context);
  const page = await ada.openNewProject();
  await ada.apply({ op: "add", path: "/World/Jar" }, ...["C", "B", "A"].map(addLayer));
  await row(page, "Jar").click();
  await showTab(page, "Layers");

  await button(page, "A").dragTo(button(page, "C"), { targetPosition: { x: 20, y: 24 } });
  await eventually(() => sublayers(page), ["B", "C", "A"]);
  await button(page, "B").press("Alt+ArrowDown");
  await eventually(() => sublayers(page), ["C", "B", "A"]);
  await page.keyboard.press("Alt+ArrowDown");
  await eventually(() => sublayers(page), ["C", "A", "B"]);
  await page.keyboard.press("ArrowUp");
  await page.keyboard.press("Delete");
  await eventually(() => sublayers(page), ["C", "B"]);
  assert(await ada.entity("Jar"));
});

test("an override shows what it hides, moves, and is cleared in the layer that holds it", async (context) => {
  const ada = new Person(context);
  const page = await ada.openNewProject("starter");
  const color = (layer: string, color: number[]) =>
    ({ op: "set", entity: "/World/Jar", component: "RenderShape", data: { color }, layer }) as const;
  await ada.apply(addLayer("Base"), addLayer("Night"), { op: "add", path: "/World/Jar", layer: "Base" });
  await ada.apply(color("Base", [1, 0, 0]), color("Night", [0, 0, 1]));
  await row(page, "Jar").click();
  await showTab(page, "Layers");
  await button(page, "Base").click();

  await origin(page, "color").click();
  const stack = page.getByRole("list", { name: "Values, strongest first" }).getByRole("listitem");
  assert.deepEqual(await stack.allTextContents(), ["Layer Night#0000FF", "Layer Base#FF0000"]);
  await screenshot(page, "override");
  await page.getByRole("menuitem", { name: "Move to the root layer" }).click();
  await pick(button(page, "Source of color: Root layer Main, an override"), "Clear the override");
  await button(page, "Source of color: Layer Base").waitFor();
  assert.deepEqual((await ada.entity("Jar"))?.components.RenderShape?.color, [1, 0, 0]);

  const history = await showTab(page, "History");
  await history.getByRole("button", { name: "Move color to Main" }).click();
  await history.getByRole("list", { name: "Changes" }).getByText("Night").waitFor();
  await eventually(() => button(page, "Mute Night").isDisabled(), true);
  assert(await button(page, "Add a layer").isDisabled());
  await screenshot(page, "layer-history");
});
