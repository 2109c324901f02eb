import assert from "node:assert/strict";
import { after, test, type TestContext } from "node:test";
import type { Page } from "playwright-core";
import type { EntityReport, KeyReport } from "../src/api/generated";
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
import { Person } from "./support/person";
import { gameButton, ticks } from "./support/scripting";
import { fromMiddle, lookDown, sweep, type Point } from "./support/viewport";

after(closeBrowser);

async function openExample(context: TestContext, name: string): Promise<[Person, Page]> {
  const ada = new Person(context);
  ada.copyExample(name);
  return [ada, await ada.openProject()];
}

async function keys(person: Person, track: string) {
  const found = (await person.entity(track))?.components.Track?.keys as KeyReport[] | undefined;
  return found?.map(({ time, value, easing }) => [time, value, easing]);
}

/** The point of the timeline's ruler or of a key that is this far along it. */
async function along(page: Page, fraction: number, height?: number): Promise<Point> {
  const box = await page.getByRole("slider", { name: "Playhead" }).boundingBox();
  assert(box);
  return [box.x + box.width * fraction, height ?? box.y + box.height / 2];
}

test("keys are added, recorded, scrubbed, moved, eased, removed and undone", async (context) => {
  const ada = new Person(context);
  const page = await ada.openNewProject();
  await ada.apply({ op: "add", path: "/World/Lift", components: { RenderShape: {} } });
  await showTab(page, "Timeline");
  await button(page, "Add a timeline").click();
  await field(page, "Length").waitFor();
  await row(page, "Lift").click();
  await button(page, "Key translation").click();
  await button(page, "Remove the key of translation").waitFor();
  await enter(field(page, "Time"), "2");
  await enter(field(page, "Translation Y"), "4");
  const [start, end] = [
    [0, [0, 0, 0], "linear"],
    [2, [0, 4, 0], "linear"],
  ];
  await eventually(() => keys(ada, "Lift_translation"), [start, end]);

  await enter(field(page, "Time"), "0.5");
  await eventually(() => field(page, "Translation Y").inputValue(), "1");
  await page.mouse.click(...(await along(page, 0.8)));
  await eventually(() => field(page, "Translation Y").inputValue(), "4");
  assert.deepEqual((await ada.entity("Lift"))?.world.translation, [0, 0, 0]);

  const key = await button(page, "Key at 2 s").boundingBox();
  assert(key);
  await page.keyboard.down("Control");
  await sweep(page, await along(page, 0.4, key.y + 12), await along(page, 0.6, key.y + 12));
  await page.keyboard.up("Control");
  await eventually(async () => (await keys(ada, "Lift_translation"))?.[1]?.[0], 3);
  await button(page, "Key at 0 s").click();
  await pick(page.getByRole("button", { name: /^Easing/ }), "Smooth");
  await button(page, "Key at 3 s").press("Delete");
  await eventually(() => keys(ada, "Lift_translation"), [[0, [0, 0, 0], "smooth"]]);
  await page.keyboard.press("Control+z");
  await button(page, "Key at 3 s").click();

  await button(page, "Record").click();
  await enter(field(page, "Scale X"), "2");
  await eventually(
    () => keys(ada, "Lift_scale"),
    [
      [0, [1, 1, 1], "linear"],
      [3, [2, 1, 1], "linear"],
    ],
  );
  await button(page, "Record").click();
  await lookDown(page);
  await enter(field(page, "Time"), "1");
  await sweep(page, await fromMiddle(page, 70), await fromMiddle(page, 160));
  await eventually(async () => (await keys(ada, "Lift_translation"))?.map(([time]) => time), [0, 1, 3]);
  assert.deepEqual((await ada.entity("Lift"))?.world.translation, [0, 0, 0]);
  await showTab(page, "Assets");
  await eventually(() => field(page, "Scale X").inputValue(), "1");
});

test("a timeline plays in the viewport with its cuts, and a dynamic body is refused", async (context) => {
  const [ada, page] = await openExample(context, "timeline");
  await showTab(page, "Timeline");
  await button(page, "Follow the camera cuts").click();
  await page.getByRole("group", { name: "Bridge rotation" }).getByRole("button", { name: "Key at 3 s" }).click();
  await page.getByText("Through CloseUp").waitFor();
  await screenshot(page, "timeline");
  await button(page, "Play the timeline").click();
  await eventually(() => field(page, "Time").inputValue(), "6");

  await ada.apply({ op: "add", path: "/World/Crate", components: { RenderShape: {}, RigidBody: {} } });
  await row(page, "Crate").click();
  await button(page, "Key translation").click();
  await page.getByText(/Crate is a dynamic body/).waitFor();
});

test("a button is added, anchored, reworded and dragged, and a game takes its click and typing", async (context) => {
  const ada = new Person(context);
  const page = await ada.openNewProject();
  const layout = async () => (await ada.entity("Button"))?.components.UiLayout;
  await choose(page, "Add", "Game UI", "Button");
  const text = page.getByRole("textbox", { name: "Text", exact: true });
  await text.fill("<b>Go</b>");
  await text.press("Shift+Enter");
  await text.pressSequentially("on\n");
  await eventually(async () => (await ada.entity("Button"))?.components.UiText?.text, "<b>Go</b>\non");
  await sweep(page, await fromMiddle(page), await fromMiddle(page, 80, 0));
  await eventually(async () => ((await layout())?.x as number) > 50, true);
  await screenshot(page, "element");
  await button(page, "Top left").click();
  await eventually(async () => [(await layout())?.anchor, (await layout())?.x], ["topLeft", 0]);
  await button(page, "Center").click();
  await pick(button(page, "Choose the action"), "ui.close");
  await eventually(async () => (await ada.entity("Button"))?.components.UiInteraction?.action, "ui.close");

  const input = { UiLayout: { anchor: "fill" }, UiText: {}, UiTextInput: {}, UiInteraction: {} };
  await ada.apply(
    { op: "add", path: "/World/Below", components: { UiCanvas: { order: -1 } } },
    { op: "add", path: "/World/Below/Name", components: input },
  );
  await row(page, "Button").click();
  await gameButton(page, "Play").click();
  await eventually(async () => (await ticks(page)) > 0, true);
  await page.mouse.click(...(await fromMiddle(page)));
  await row(page, "Canvas").click();
  await page.getByRole("region", { name: "UI layout" }).waitFor();
  await row(page, "Below").click();
  await page.keyboard.press("ArrowRight");
  await row(page, "Name").click();
  await page.mouse.click(...(await fromMiddle(page)));
  const clicked = await ticks(page);
  await eventually(async () => (await ticks(page)) > clicked + 2, true);
  await page.keyboard.type("Ada 7");
  await eventually(() => text.inputValue(), "Ada 7");
});

test("a menu comes ready, with its settings, as prefabs", async (context) => {
  const ada = new Person(context);
  const page = await ada.openNewProject("starter");
  const screens = async () =>
    (await ada.entities())
      .filter((it: EntityReport) => "UiCanvas" in it.components)
      .map(({ name }) => name)
      .sort();
  await choose(page, "Add", "Game UI", "Menu screen");
  await eventually(screens, ["Menu", "Settings"]);
  await screenshot(page, "menu");
  await page.keyboard.press("Control+z");
  await eventually(screens, []);
});

test("a clip is chosen from the model's, and a navmesh shows with its agent", async (context) => {
  const [ada, page] = await openExample(context, "guard");
  await row(page, "Guard").click();
  await pick(button(page, "Choose the clip"), "Wave");
  await eventually(async () => (await ada.entity("Guard"))?.components.Animator?.clip, "Wave");
  await screenshot(page, "guard");
});

test("a sound shows its length, is listened to, and is placed as a source", async (context) => {
  const [ada, page] = await openExample(context, "sound");
  await tile(page, "Tune").click();
  await page.getByText("16 kHz, mono").waitFor();
  await screenshot(page, "sound");
  await button(page, "Listen").click();
  await button(page, "Listen").waitFor();
  await button(page, "Place in the viewport").click();
  await eventually(
    async () => (await ada.entity("Tune"))?.components.AudioSource?.asset,
    (await ada.asset("Tune"))?.id,
  );
});
