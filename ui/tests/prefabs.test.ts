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

const tile = (page: Page, name: string) =>
  page.getByRole("list", { name: "Prefabs" }).getByRole("button", { name, exact: true });

async function addLamp(person: Person) {
  await person.apply(
    { op: "add", path: "/World/Lamp", components: { RenderShape: {} } },
    { op: "add", path: "/World/Lamp/Shade", components: { RenderShape: {}, Transform: { translation: [0, 1, 0] } } },
  );
}

async function reveal(page: Page, parent: string, child: string) {
  await row(page, parent).click();
  await page.keyboard.press("ArrowRight");
  await row(page, child).click();
}

test("a prefab is made, placed, overridden, applied, reverted and unpacked", async (context) => {
  const ada = new Person(context);
  const page = await ada.openNewProject("starter");
  const shades = async () => (await ada.entities()).filter(({ name }) => name === "Shade");
  const widths = async () => (await shades()).map(({ components }) => (components.Transform?.scale as number[])[0]);
  await addLamp(ada);
  await row(page, "Lamp").click();
  await field(page, "Name").waitFor();
  await choose(page, "Prefab", "Make prefab…");
  await field(page, "Prefab name").press("Enter");
  await tile(page, "Lamp").dragTo(page.getByTestId("viewport"));
  await eventually(widths, [1, 1]);

  await reveal(page, "Lamp_2", "Shade");
  await page.getByRole("region", { name: "Prefab" }).getByText("Part of").waitFor();
  assert(await field(page, "Name").isDisabled());
  await enter(field(page, "Scale X"), "2");
  await eventually(widths, [1, 2]);
  await screenshot(page, "part");
  await pick(page.getByRole("button", { name: "Source of scale" }), "Apply to the prefab");
  await eventually(widths, [2, 2]);
  await button(page, "Source of scale: Prefab Lamp").waitFor();

  await enter(field(page, "Scale X"), "5");
  await eventually(widths, [2, 5]);
  await button(page, "Select the whole instance").click();
  await button(page, "Unpack").waitFor();
  await button(page, "Revert").click();
  await eventually(widths, [2, 2]);

  await row(page, "Shade").click();
  await page.keyboard.press("Delete");
  await eventually(widths, [2]);
  await row(page, "Lamp_2").click();
  await button(page, "Activate Shade").waitFor();
  await screenshot(page, "hidden");
  await button(page, "Activate Shade").click();
  await eventually(widths, [2, 2]);

  await pick(button(page, "Loading: Reference"), "Payload, unloaded");
  await row(page, "Lamp_2").getByText("Unloaded").waitFor();
  await eventually(widths, [2]);
  await screenshot(page, "unloaded");
  await choose(page, "Prefab", "Load instance");
  await button(page, "Unpack").click();
  await page.getByRole("region", { name: "Prefab" }).waitFor({ state: "detached" });
  assert.deepEqual(await widths(), [2, 2]);
});

test("a prefab is renamed, duplicated and deleted, and leads back to the scene it was opened from", async (context) => {
  const ada = new Person(context);
  const page = await ada.openNewProject();
  await addLamp(ada);
  await ada.apply({ op: "prefab", action: "make", entity: "/World/Lamp" });
  await choose(page, "Scene", "New scene…");
  await enter(field(page, "Scene name"), "Cellar");
  await button(page, "Scene: Cellar").waitFor();

  await showTab(page, "Prefabs");
  await pick(button(page, "Actions for Lamp"), "Rename prefab…");
  await enter(field(page, "Prefab name"), "Torch");
  await pick(button(page, "Actions for Torch"), "Duplicate prefab…");
  await enter(field(page, "Prefab name"), "Spare");
  await pick(button(page, "Actions for Spare"), "Delete prefab");
  await tile(page, "Spare").waitFor({ state: "detached" });

  await tile(page, "Torch").dblclick();
  await button(page, "Open prefab Torch").click();
  await button(page, "Prefab: Torch").waitFor();
  assert(await tile(page, "Torch").isDisabled());
  await button(page, "Back to Cellar").click();
  await button(page, "Scene: Cellar").waitFor();
});

test("variants are added and edited, and each instance chooses its own", async (context) => {
  const ada = new Person(context);
  const page = await ada.openNewProject("starter");
  const color = async () => (await ada.entity("Lamp"))?.components.RenderShape?.color;
  await addLamp(ada);
  await ada.apply({ op: "prefab", action: "make", entity: "/World/Lamp" });
  await row(page, "Lamp").click();
  await button(page, "Open prefab Lamp").click();
  await button(page, "Prefab: Lamp").waitFor();
  await page.getByRole("treeitem").first().click();

  await choose(page, "Prefab", "New variant set…");
  await field(page, "Set name").fill("Paint");
  await enter(field(page, "Variant name"), "Red");
  await button(page, "Edit target: Paint: Red").waitFor();
  await enter(field(page, "Color"), "#ff0000");
  await button(page, "Add a variant to Paint").click();
  await enter(field(page, "Variant name"), "Blue");
  await button(page, "Edit target: Paint: Blue").waitFor();
  await enter(field(page, "Color"), "#0000ff");
  await button(page, "Source of color: Variant Paint: Blue, an override").waitFor();
  await eventually(color, [1, 0, 0]);
  await screenshot(page, "variants");

  await button(page, "Paint: Red").click();
  await eventually(async () => (await field(page, "Color").inputValue()).slice(-6), "FF0000");
  await pick(button(page, "Actions for Paint: Blue"), "Make this the default variant");
  await eventually(color, [0, 0, 1]);

  await button(page, "Back to Main").click();
  await showTab(page, "Outliner");
  await button(page, "Scene: Main").waitFor();
  await row(page, "Lamp").click();
  await pick(button(page, "Paint: Blue"), "Red");
  await eventually(color, [1, 0, 0]);
  await screenshot(page, "instance");
  await button(page, "Reset Paint").click();
  await eventually(color, [0, 0, 1]);

  await button(page, "Open prefab Lamp").click();
  await showTab(page, "Layers");
  await pick(button(page, "Actions for the set Paint"), "Remove variant set");
  await button(page, "New variant set…").waitFor();
});

test("a viewer looks at a variant and at where a value comes from, and can change neither", async (context) => {
  const [ada, bob] = [new Person(context), new Person(context)];
  await ada.openNewProject();
  await addLamp(ada);
  await ada.apply(
    { op: "prefab", action: "make", entity: "/World/Lamp" },
    { op: "variant", action: "add", entity: "/World/Lamp", set: "Paint", name: "Red" },
    { op: "set", entity: "/World/Lamp", component: "RenderShape", data: { color: [0, 1, 0] } },
  );
  await bob.join(ada, "viewer");
  const page = await bob.openProject();
  await row(page, "Lamp").click();
  assert(await button(page, "Paint: Red").isDisabled());
  await page.getByRole("button", { name: "Source of color" }).click();
  assert(await page.getByRole("menuitem", { name: "Apply to the prefab" }).isDisabled());
  await page.keyboard.press("Escape");

  await button(page, "Open prefab Lamp").click();
  await pick(button(page, "Edit target: Shared"), "Paint: Red");
  await button(page, "Edit target: Paint: Red").waitFor();
  await showTab(page, "Layers");
  assert(await button(page, "Add a variant to Paint").isDisabled());
});
