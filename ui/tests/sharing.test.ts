import assert from "node:assert/strict";
import { join } from "node:path";
import { after, test } from "node:test";
import type { MadeLink, MemberList } from "../src/api/generated";
import { button, choose, closeBrowser, enter, eventually, field, pick, row, screenshot } from "./support/browser";
import { Person } from "./support/person";

after(closeBrowser);

test("an owner withdraws an invite, changes a role and removes someone, whose scene stays up", async (context) => {
  const [ada, bob] = [new Person(context), new Person(context)];
  const adas = await ada.openNewProject("starter");
  await bob.join(ada);
  const bobs = await bob.openProject();
  await bob.takeName("Bob");
  const state = () => bobs.getByTestId("sync-state").textContent();
  const invites = async () => (await ada.run<MemberList>("members")).invites.map((it) => [it.role, it.singleUse]);

  await button(adas, "Share").click();
  await button(adas, "Withdraw").click();
  await eventually(invites, []);
  await adas.getByText("Looks and comments.").click({ force: true });
  await pick(button(adas, "Expiry: Expires in a week"), "Expires in a day");
  await adas.getByLabel("For one person").check();
  await button(adas, "Create invite").click();
  await adas.getByText("expires in 1 day · for one person").waitFor();
  assert.deepEqual(await invites(), [["viewer", true]]);
  await screenshot(adas, "share");

  await pick(button(adas, "Role of Bob: Editor"), "Viewer");
  await eventually(() => button(bobs, "Add an entity").isDisabled(), true);
  await pick(button(adas, "Role of Bob: Viewer"), "Remove from the project");
  await eventually(state, "Access denied");
  await bobs.getByText("Ask an owner for a role or a new invite.").waitFor();
  await row(bobs, "World").waitFor();
  await screenshot(bobs, "denied");

  await pick(button(adas, "Role of Bob: Removed"), "Editor");
  await eventually(state, "Synced");
  await eventually(() => button(bobs, "Add an entity").isDisabled(), false);
});

test("a link opens its project at an entity that has been renamed since", async (context) => {
  const ada = new Person(context);
  const page = await ada.openNewProject();
  await ada.apply({ op: "add", path: "/World/Crate", components: { RenderShape: {} } });
  const { link } = await ada.run<MadeLink>("link", "/World/Crate");
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await row(page, "Crate").click();
  await field(page, "Translation X").waitFor();
  await choose(page, "File", "Links", "Copy link");
  await eventually(() => page.evaluate(() => navigator.clipboard.readText()), link);

  await ada.apply({ op: "rename", entity: "/World/Crate", name: "Box" });
  await choose(page, "File", "Close project");
  await button(page, "Open a link…").click();
  await screenshot(page, "open-link");
  await enter(field(page, "Link"), link);
  await eventually(() => row(page, "Box").getAttribute("aria-selected"), "true");
});

test("a project is checked, backed up and restored", async (context) => {
  const ada = new Person(context);
  const page = await ada.openNewProject();
  await ada.apply({ op: "add", path: "/World/Crate" });
  await choose(page, "File", "Check and mend…");
  await page.getByText("The project is sound").waitFor();
  await button(page, "Done").click();

  await choose(page, "File", "Back up…");
  await field(page, "File name").fill("kept.weftbackup");
  await enter(field(page, "Location"), ada.folder);
  await page.getByText("Wrote ").waitFor();
  // While the original is open, the restored copy catches up with it.
  await choose(page, "File", "Close project");
  await button(page, "Restore a backup…").waitFor();
  await ada.apply({ op: "rename", entity: "/World/Crate", name: "Later" });
  await button(page, "Restore a backup…").click();
  await field(page, "Backup file").fill(join(ada.folder, "kept.weftbackup"));
  await enter(field(page, "Location"), ada.folder);
  await row(page, "Crate").waitFor();
});
