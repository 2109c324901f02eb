import assert from "node:assert/strict";
import { join } from "node:path";
import { after, before, test } from "node:test";
import type { PackageList, RoomList } from "../src/api/generated";
import {
  button,
  choose,
  closeBrowser,
  enter,
  eventually,
  field,
  launchWithGraphics,
  row,
  screenshot,
} from "./support/browser";
import { Person } from "./support/person";
import { host } from "./support/site";

before(launchWithGraphics);
after(closeBrowser);

test("a teammate is told of a room, and Chromium plays in it through a relay", async (context) => {
  const [ada, ben] = [new Person(context), new Person(context)];
  ada.copyExample("two-keys");
  await ada.serve("-C", ada.project);
  const relay = await ada.startWebRelay();
  await ben.join(ada);
  const editor = await ben.openProject();
  const ticket = await ada.startRoom("host", "--headless")();
  await editor.getByText(/has opened a room/).waitFor();
  await choose(editor, "Play", "Play together…");
  await editor
    .getByRole("list", { name: "Open rooms" })
    .getByText(/'s room/)
    .waitFor();
  await screenshot(editor, "room");

  const watcher = ada.startRoom("join", ticket, "--headless", "--steer");
  const positions = async () => (JSON.parse(await watcher({})) as { characters: number[][] }).characters;
  const page = await editor.context().newPage();
  await editor.close();
  await page.setViewportSize({ width: 640, height: 400 });
  await ada.run("export", "--target", "web", "-o", join(ada.folder, "site"));
  const [server, site] = await host(join(ada.folder, "site"));
  context.after(() => void server.close().closeAllConnections());
  for (const address of [`${relay}/?name=Web`, `${site}?name=Exported&relay=${relay}`]) {
    await page.goto(`${address}&backend=webgl2#${ticket}`);
    await button(page, "Start").click();
    await eventually(async () => (await positions()).map((position) => position[2]! < 4), [false, false]);
    await page.keyboard.down("w");
    await eventually(async () => (await positions()).map((position) => position[2]! < 4).sort(), [false, true]);
    await page.keyboard.up("w");
  }
  await screenshot(page, "room-web");
});

test("one person hosts from the dialog, and another joins from it", async (context) => {
  const [ada, ben] = [new Person(context), new Person(context)];
  await Promise.all([ada.startScreen(), ben.startScreen()]);
  ada.copyExample("two-keys");
  const adas = await ada.openProject();
  await ben.join(ada);
  const bens = await ben.openProject();

  await choose(adas, "Play", "Play together…");
  await button(adas, "Host a room").click();
  await adas.getByText("Your room").waitFor();
  await bens.getByText(/has opened a room/).waitFor();
  await choose(bens, "Play", "Play together…");
  await button(bens, "Join").click();
  await bens.getByRole("dialog").waitFor({ state: "detached" });

  const { rooms } = await ada.run<RoomList>("room", "list");
  const watcher = ada.startRoom("join", rooms[0]!.ticket, "--headless", "--steer");
  await eventually(async () => (JSON.parse(await watcher({})) as { characters: unknown[] }).characters.length, 3);
});

test("a package is accepted, gives the inspector rows, and proposes an edit", async (context) => {
  const ada = new Person(context);
  const page = await ada.openNewProject();
  await ada.apply({ op: "add", path: "/World/Dummy", components: { RenderShape: {} } });
  const installed = async () => (await ada.run<PackageList>("package", "list")).packages.length;
  await row(page, "Dummy").click();
  await choose(page, "File", "Packages…");
  await page.getByRole("listitem", { name: "adventure" }).getByRole("button", { name: "Install…" }).click();
  await page.getByText("It may make and destroy entities.").waitFor();
  await screenshot(page, "package-consent");
  assert.equal(await installed(), 0);
  await button(page, "Accept and install").click();

  await button(page, "Make it a target…").waitFor();
  await screenshot(page, "packages");
  await button(page, "Make it a target…").click();
  await page.getByRole("list", { name: "Proposed edits" }).waitFor();
  assert.equal(await ada.entity("Target"), undefined);
  await button(page, "Accept").click();
  await row(page, "Target").waitFor();
  await row(page, "Dummy").click();
  await page.getByRole("region", { name: "Target" }).waitFor();
  await enter(field(page, "Respawn seconds"), "9");
  await eventually(async () => (await ada.entity("Target"))?.components.Script?.properties, {
    health: 100,
    respawn_seconds: 9,
  });
  await screenshot(page, "package-rows");
});
