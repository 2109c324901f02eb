import assert from "node:assert/strict";
import { after, test, type TestContext } from "node:test";
import type { Page } from "playwright-core";
import type { Role, StatusReport, Step } from "../src/api/generated";
import { button, choose, closeBrowser, enter, eventually, field, row, screenshot, showTab } from "./support/browser";
import { Person } from "./support/person";

after(closeBrowser);

const JAR = "/World/Jar";
const shape = (path: string, x = 0): Step => ({
  op: "add",
  path,
  components: { Transform: { translation: [x, 0.5, 3] }, RenderShape: {} },
});

const valueOf = (page: Page, name: string) => () => field(page, name).inputValue();
const colorOf = async (person: Person, ...target: string[]) =>
  (await person.entity("Jar", ...target))?.components.RenderShape?.color;

async function alone(context: TestContext) {
  const ada = new Person(context);
  const adas = await ada.openNewProject("starter");
  await ada.takeName("Ada Lovelace");
  await ada.apply(shape(JAR));
  return { ada, adas };
}

async function team(context: TestContext, role: Role = "editor") {
  const { ada, adas } = await alone(context);
  const bob = new Person(context);
  await bob.join(ada, role);
  const bobs = await bob.openProject();
  await bob.takeName("Bob <b>Ross</b>");
  return { ada, adas, bob, bobs };
}

async function startWorkspace(page: Page, name: string) {
  await choose(page, "Workspace", "New workspace…");
  await enter(field(page, "Workspace name"), name);
  await button(page, `Workspace: ${name}`).waitFor();
}

async function switchTo(page: Page, name: string) {
  await page.getByRole("button", { name: "Workspace: " }).click();
  await page
    .getByRole("dialog")
    .getByRole("button", { name: new RegExp(`^${name}`) })
    .click();
  await button(page, `Workspace: ${name}`).waitFor();
}

test("two people branch, clash, review, merge and revert", async (context) => {
  const { ada, adas, bob, bobs } = await team(context);
  await ada.apply(shape("/World/Old", -2), shape("/World/Lid", 4));
  await row(bobs, "Lid").waitFor();
  await startWorkspace(bobs, "paint");
  await row(bobs, "Jar").click();
  await enter(field(bobs, "Color"), "#0000ff");
  await enter(field(bobs, "Scale Y"), "2");
  await bob.apply(
    shape("/World/Vase", 2),
    { op: "delete", entity: "/World/Old" },
    { op: "reparent", entity: "/World/Lid", parent: JAR },
  );
  await row(adas, "Jar").click();
  await enter(field(adas, "Color"), "#ff0000");
  await choose(bobs, "Workspace", "Submit for review…");
  await enter(field(bobs, "What did you change?"), "A taller, bluer jar, and a vase beside it.");

  await button(adas, "Inbox, 1 waiting").click();
  await adas.getByRole("button", { name: "Asks for a review of paint" }).click();
  await button(adas, "Ask for changes").click();
  await enter(field(adas, "What should change?"), "Is it too tall?");
  await button(bobs, "Inbox, 1 waiting").waitFor();
  await button(bobs, "Submit for review").click();
  await enter(field(bobs, "What did you change?"), "It has to hold the flowers.");
  const review = adas.getByRole("tabpanel", { name: "Review" });
  await review.getByText("It has to hold the flowers.").waitFor();
  for (const change of ["Vase Added", "Old Removed", "Lid Moved", "Jar Changed"]) await button(adas, change).waitFor();
  assert(await button(adas, "Approve and merge").isDisabled());

  const before = await ada.run<StatusReport>("status");
  await button(adas, "Vase Added").click();
  await eventually(() => row(adas, "Vase").getAttribute("aria-selected"), "true");
  await button(adas, "Before").click();
  await row(adas, "Old").waitFor();
  await button(adas, "Merged").click();
  await adas.getByText("Preview of paint merged into main").waitFor();
  await review.getByRole("button", { name: "Keep main" }).click();
  await button(adas, "Jar Changed").click();
  await row(adas, "Vase").waitFor();
  assert(await button(adas, "Add an entity").isDisabled());
  await bobs.getByRole("button", { name: "Workspace: " }).click();
  await screenshot(bobs, "workspaces");
  await screenshot(adas, "review");
  assert.equal((await ada.run<StatusReport>("status")).revision, before.revision, "a preview changes nothing");

  await showTab(adas, "Inspector");
  await row(adas, "Old").waitFor();
  await showTab(adas, "Review");
  await review.getByRole("button", { name: "Keep main", pressed: true }).waitFor();
  await review.getByRole("button", { name: "Keep paint" }).click();
  await button(adas, "Approve and merge").click();
  await eventually(() => colorOf(ada), [0, 0, 1]);
  await eventually(() => colorOf(bob, "-w", "main"), [0, 0, 1]);
  await button(adas, "Revert merge").waitFor();
  await screenshot(adas, "merged");

  await button(adas, "Revert merge").click();
  await eventually(() => colorOf(ada), [1, 0, 0]);
  await row(adas, "Old").waitFor();
  await button(adas, "Approve and merge").waitFor();
  await screenshot(adas, "reverted");
});

test("a workspace keeps a half-typed edit, updates through a conflict, and is archived", async (context) => {
  const { ada, adas } = await alone(context);
  const heightIn = async (workspace: string) => (await ada.entity("Jar", "-w", workspace))?.world.translation[1];
  await startWorkspace(adas, "draft");
  await row(adas, "Jar").click();
  await field(adas, "Translation Y").fill("2");
  await switchTo(adas, "main");
  await eventually(valueOf(adas, "Translation Y"), "0.5");
  assert.equal(await heightIn("draft"), 2);

  await field(adas, "Translation Y").fill("3");
  await ada.run("workspace", "switch", "draft");
  await eventually(() => heightIn("main"), 3);
  await eventually(valueOf(adas, "Translation Y"), "2");

  await choose(adas, "Workspace", "Update from main");
  await adas.getByRole("button", { name: "Keep main" }).click();
  await screenshot(adas, "update");
  await button(adas, "Finish the update").click();
  await eventually(() => heightIn("draft"), 3);

  await choose(adas, "Workspace", "Archive workspace");
  await button(adas, "Workspace: main").waitFor();
  await switchTo(adas, "draft");
  await adas.getByText("draft is archived, and read-only").waitFor();
  assert(await button(adas, "Add an entity").isDisabled());
  await screenshot(adas, "archived");
  await button(adas, "Unarchive").click();
  await eventually(() => button(adas, "Add an entity").isEnabled(), true);
});

test("conflicts from work apart are settled from the inspector and the panel", async (context) => {
  const { ada, bob, bobs } = await team(context);
  await ada.apply(shape("/World/Lid", 2));
  await row(bobs, "Lid").waitFor();
  await bob.stop();
  await ada.set(JAR, "RenderShape", { color: [1, 0, 0] });
  await ada.apply({ op: "rename", entity: JAR, name: "Jar1" }, { op: "delete", entity: "/World/Lid" });
  await ada.stop();
  await bob.set(JAR, "RenderShape", { color: [0, 0, 1] });
  await bob.set("/World/Lid", "Transform", { scale: [2, 2, 2] });
  await bob.apply({ op: "rename", entity: JAR, name: "Jar2" });
  const page = await ada.openProject();
  await bob.serve("-C", bob.project);

  const panel = await showTab(page, "Conflicts 3");
  await panel.getByRole("button", { name: "Color was given" }).click();
  await button(page, "Settle the conflict on color").click();
  await screenshot(page, "conflicts");
  await page.getByRole("dialog").getByRole("button", { name: "#0000FF" }).click();
  await eventually(valueOf(page, "Color"), "#0000FF");
  await page.getByRole("tabpanel", { name: "Inspector" }).getByRole("button", { name: "Jar1" }).click();
  await page.getByRole("button", { name: "Restore it" }).click();
  await page.getByText("No conflicts").waitFor();
  await eventually(async () => (await bob.entity("Jar1"))?.components.RenderShape?.color, [0, 0, 1]);
  await row(page, "Lid").waitFor();
});

test("the keyboard undoes and redoes, and leaves half-typed text to the field", async (context) => {
  const { ada, adas } = await alone(context);
  const scale = valueOf(adas, "Scale X");
  await row(adas, "Jar").click();
  await enter(field(adas, "Scale X"), "4");
  await button(adas, "Undo “Set scale of Jar”").waitFor();
  for (const redo of ["Control+Shift+Z", "Control+Y"]) {
    await adas.keyboard.press("Control+Z");
    await eventually(scale, "1");
    await adas.keyboard.press(redo);
    await eventually(scale, "4");
  }

  await field(adas, "Name").fill("Urn");
  await adas.keyboard.press("Control+Z");
  await enter(field(adas, "Name"), "Pot");
  await eventually(async () => (await ada.entity("Pot"))?.components.Transform?.scale, [4, 1, 1]);
});

test("history is scrubbed, named, restored, branched and paged", async (context) => {
  const { ada, adas } = await alone(context);
  await row(adas, "Jar").click();
  await enter(field(adas, "Color"), "#ff0000");
  await enter(field(adas, "Color"), "#0000ff");
  await choose(adas, "Add", "Sphere");
  await row(adas, "Sphere").waitFor();
  const history = await showTab(adas, "History");
  const scrubber = history.getByRole("slider");
  await history.getByRole("button", { name: "Add Sphere" }).waitFor();
  for (let step = 0; step < 3; step++) await scrubber.press("ArrowLeft");
  await history.getByText("#FF0000").waitFor();
  await row(adas, "Sphere").waitFor({ state: "detached" });
  await button(adas, "Name this version…").click();
  await enter(field(adas, "Version name"), "Red jar");
  await history.getByText("Red jar").waitFor();
  await row(adas, "Jar").click();
  await button(adas, "Restore only Jar").waitFor();
  await screenshot(adas, "history");
  await adas.keyboard.press("Escape");
  await row(adas, "Sphere").waitFor();

  await button(adas, "Only Jar").click();
  await eventually(() => history.getByRole("listitem").count(), 3);
  await history.getByRole("button", { name: "Red jar" }).click();
  await button(adas, "Restore only Jar").click();
  await eventually(() => colorOf(ada), [1, 0, 0]);
  await row(adas, "Sphere").waitFor();

  await history.getByRole("button", { name: "Red jar" }).click();
  await button(adas, "Restore the scene").click();
  await eventually(() => ada.entity("Sphere"), undefined);
  await button(adas, "Back to the present").waitFor({ state: "detached" });

  await history.getByRole("button", { name: "Set color" }).first().click();
  await button(adas, "Start a workspace here…").click();
  await enter(field(adas, "Workspace name"), "blue");
  await button(adas, "Workspace: blue").waitFor();
  assert.deepEqual(await colorOf(ada), [0, 0, 1]);

  for (let size = 2; size < 52; size++) await ada.set(JAR, "Transform", { scale: [size, 1, 1] });
  await history.getByText("1–50 of 53 changes").waitFor();
  await button(adas, "Older").click();
  await history.getByText("51–53 of 53 changes").waitFor();
  await button(adas, "Newer").click();
  await scrubber.press("Home");
  await history.getByText("Added").waitFor();
  await scrubber.press("End");
  await button(adas, "Back to the present").waitFor({ state: "detached" });
});

test("a viewer's comment is answered, reaches their inbox, and is resolved", async (context) => {
  const { adas, bobs } = await team(context, "viewer");
  await bobs.keyboard.press("c");
  const box = await bobs.getByTestId("viewport").boundingBox();
  assert(box);
  await bobs.getByText("Click where the comment belongs").waitFor();
  await bobs.mouse.click(box.x + box.width / 2, box.y + box.height / 2);
  await field(bobs, "Comment").fill("Could this be <i>warmer</i>? It looks cold next to the floor.");
  await screenshot(bobs, "commenting");
  await bobs.keyboard.press("Enter");
  await field(bobs, "Reply").waitFor();
  await showTab(bobs, "Outliner");

  await adas.getByRole("button", { name: /^Comment by .*unread$/ }).click();
  await adas.getByText("<i>warmer</i>").waitFor();
  await adas.getByRole("button", { name: /^Comment by .*1 message$/ }).waitFor();
  await enter(field(adas, "Reply"), "Yes, I will try orange.");

  await button(bobs, "Inbox, 1 waiting").click();
  await bobs.getByRole("button", { name: "I will try orange" }).waitFor();
  await screenshot(bobs, "inbox");
  await bobs.getByRole("button", { name: "I will try orange" }).click();
  await button(bobs, "Inbox").waitFor();

  await showTab(adas, "Outliner");
  await row(adas, "Jar").click();
  await eventually(valueOf(adas, "Name"), "Jar");
  await adas.keyboard.press("Shift+C");
  await enter(field(adas, "Comment"), "This needs a lid.");
  await bobs.getByRole("button", { name: "This needs a lid." }).waitFor();
  await screenshot(bobs, "comments");

  const pins = () => adas.getByRole("button", { name: "Comment by" }).count();
  await eventually(pins, 2);
  await button(bobs, "Resolve").click();
  await eventually(pins, 1);
  await button(bobs, "Resolved 1").click();
  await bobs.getByRole("button", { name: "warmer" }).click();
  await button(bobs, "Reopen").click();
  await eventually(pins, 2);
});

test("scenes are made, duplicated, renamed, made main and deleted", async (context) => {
  const { ada, adas } = await alone(context);
  async function name(command: string, text: string) {
    await choose(adas, "Scene", command);
    await enter(field(adas, "Scene name"), text);
    await button(adas, `Scene: ${text}`).waitFor();
  }

  await name("New scene…", "Cave");
  await choose(adas, "Add", "Capsule");
  await row(adas, "Capsule").waitFor();
  assert.equal(await ada.entity("Capsule"), undefined);
  await name("Duplicate scene…", "Grotto");
  await name("Rename scene…", "Lair");
  await choose(adas, "Scene", "Make this the main scene");
  await eventually(async () => (await ada.entity("Capsule"))?.name, "Capsule");

  await choose(adas, "Scene", "New scene…");
  await enter(field(adas, "Scene name"), "cave");
  await adas.getByRole("alert").getByText("already").waitFor();
  await button(adas, "Cancel").click();

  await button(adas, "Scene: Lair").click();
  await screenshot(adas, "scenes");
  await adas.getByRole("menuitemcheckbox", { name: "Cave" }).click();
  await button(adas, "Scene: Cave").waitFor();
  await choose(adas, "Scene", "Delete scene");
  await button(adas, "Scene: Lair").waitFor();
  await adas.keyboard.press("Control+Z");
  await button(adas, "Scene: Lair").click();
  await adas.getByRole("menuitemcheckbox", { name: "Cave" }).waitFor();
});

test("a review leads into a scene that only the workspace has, and history reverts its merge", async (context) => {
  const { ada, adas } = await alone(context);
  const name = "a second level, with a much longer name than there is room for";
  await choose(adas, "Workspace", "New workspace…");
  await enter(field(adas, "Workspace name"), name);
  await button(adas, `Workspace: ${name}`).waitFor();
  await choose(adas, "Scene", "New scene…");
  await enter(field(adas, "Scene name"), "Cave");
  await button(adas, "Scene: Cave").waitFor();
  await choose(adas, "Add", "Capsule");
  await choose(adas, "Workspace", "Review changes");
  await button(adas, "Capsule Added").waitFor();
  await choose(adas, "View", "Theme", "Light theme");
  await button(adas, "Merged").click();
  await button(adas, "Back to the present").waitFor();
  await screenshot(adas, "long-name");
  await switchTo(adas, "main");

  await button(adas, "Capsule Added").click();
  await eventually(() => row(adas, "Capsule").getAttribute("aria-selected"), "true");
  await button(adas, "Approve and merge").click();
  await button(adas, "Revert merge").waitFor();
  assert(await ada.entity("Capsule", "--scene", "Cave"));

  const history = await showTab(adas, "History");
  await history.getByRole("button", { name: /^Merge a second/ }).click();
  await button(adas, "Revert this merge").click();
  await history.getByText("Reverted", { exact: true }).waitFor();
  await button(adas, "Scene: Main").waitFor();
});
