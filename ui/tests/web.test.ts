import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test, type TestContext } from "node:test";
import type { Page } from "playwright-core";
import { button, closeBrowser, eventually, launchWithGraphics, newPage, screenshot } from "./support/browser";
import { Person } from "./support/person";
import { colorsAt, host } from "./support/site";

before(launchWithGraphics);
after(closeBrowser);

interface Report {
  passed: boolean;
  tick: number;
  stateHash: string;
}

/** Notes the loudest sample that the page gives to its speakers. */
const EAVESDROP = `{
  const start = AudioBufferSourceNode.prototype.start;
  window.loudest = 0;
  AudioBufferSourceNode.prototype.start = function (...given) {
    for (const sample of this.buffer.getChannelData(0)) window.loudest = Math.max(window.loudest, sample);
    start.apply(this, given);
  };
}`;

async function visit(context: TestContext, url: string): Promise<[Page, said: string[], failed: string[]]> {
  const [page, said, failed] = [await newPage(), [] as string[], [] as string[]];
  context.after(() => page.context().close());
  page.setDefaultTimeout(120_000);
  await page.setViewportSize({ width: 480, height: 310 });
  await page.addInitScript(EAVESDROP);
  page.on("console", (message) => (message.type() === "error" ? failed : said).push(message.text()));
  page.on("requestfailed", (request) => failed.push(request.url()));
  await page.goto(url);
  return [page, said, failed];
}

/** Gives the address of the game. */
async function publish(context: TestContext, person: Person): Promise<string> {
  const folder = join(person.folder, "site");
  await person.run("export", "--target", "web", "-o", folder);
  rmSync(person.project, { recursive: true });
  const [server, url] = await host(folder);
  context.after(() => void server.close().closeAllConnections());
  return url;
}

function example(context: TestContext, name: string): Person {
  const person = new Person(context);
  person.copyExample(name);
  return person;
}

const ticks = (page: Page) => page.evaluate<number>("weft.ticks()");
const hasSaid = (said: string[], words: string) => () => Promise.resolve(said.some((line) => line.includes(words)));

for (const backend of ["webgpu", "webgl2"]) {
  test(`the example plays on ${backend} from a subfolder, with its project gone`, async (context) => {
    const ada = example(context, "island-hop");
    await ada.run("import", new URL("../../examples/sound/Assets/Bell.wav", import.meta.url).pathname);
    const contents = `return weft.system("scripts.Probe", {}, function(world)
      if world:jump_pressed() then
        world:play_sound("Bell")
        world:save_set("jumps", world:save_get("jumps", 0) + 1)
        print("jump " .. world:save_get("jumps") .. " " .. tostring(pcall(error, "caught")))
      end
    end)`;
    await ada.apply(
      { op: "add", path: "/World/Probe" },
      { op: "script", module: "scripts.Probe", contents, attach: ["/World/Probe"] },
      { op: "set", entity: "/World", component: "Export", data: { title: "Hop <&>" } },
    );
    const [page, said, failed] = await visit(context, `${await publish(context, ada)}?backend=${backend}`);
    await button(page, "Start").waitFor();
    await screenshot(page, `start-${backend}`);
    assert.deepEqual([await page.title(), await ticks(page)], ["Hop <&>", 0]);
    await button(page, "Start").click();
    await page.locator(`canvas[data-backend=${backend}]`).waitFor();
    await eventually(async () => (await ticks(page)) > 20, true);
    const [grass, sea] = await colorsAt(page, [
      [0.45, 0.68],
      [0.04, 0.95],
    ]);
    await screenshot(page, `web-${backend}`);
    assert(grass![1]! > grass![2]! + 30 && sea![2]! > sea![0]! + 60, `${grass?.join()} and ${sea?.join()}`);

    assert.equal(await page.evaluate("loudest"), 0);
    await page.keyboard.press("Space");
    await eventually(hasSaid(said, "jump 1 false"), true);
    await eventually(() => page.evaluate("loudest > 0.2"), true);
    await button(page, "Restart").click();
    await page.keyboard.press("Space");
    await eventually(hasSaid(said, "jump 2"), true);
    await page.reload();
    await button(page, "Start").click();
    await page.keyboard.press("Space");
    await eventually(hasSaid(said, "jump 3"), true);

    await page.evaluate(
      `Object.defineProperty(document, "hidden", { value: true }); document.dispatchEvent(new Event("visibilitychange"))`,
    );
    const paused = await ticks(page);
    await page.locator("#cover").getByText("Resume").waitFor();
    await colorsAt(page, []);
    assert.deepEqual([await ticks(page), failed], [paused, []]);
  });
}

for (const [name, scenario] of Object.entries({
  "island-hop": "Win",
  animation: "Wave",
  timeline: "Gate",
  particles: "Firework",
  menus: "Start",
  guard: "Chase",
})) {
  test(`${name} has one state after 3,600 ticks in weft test, the native export and the browser`, async (context) => {
    const ada = example(context, name);
    const { actions } = JSON.parse(readFileSync(join(ada.project, "Tests", `${scenario}.json`), "utf8")) as {
      actions: unknown[];
    };
    const { tick } = await ada.run<Report>("test", scenario);
    const [file, report] = [join(ada.folder, "long.json"), join(ada.folder, "report.json")];
    writeFileSync(
      file,
      JSON.stringify({ actions: [...actions, { action: "input", move: [0.3, 0.1], ticks: 3600 - tick }] }),
    );
    const edited = await ada.run<Report>("test", file);
    const { entry } = await ada.run<{ entry: string }>(
      "export",
      "--target",
      "native",
      "-o",
      join(ada.folder, "native"),
    );
    execFileSync(entry, ["--scenario", file, "--report", report]);

    const [page] = await visit(context, `${await publish(context, ada)}?backend=webgl2`);
    await button(page, "Start").waitFor();
    const browsed = await page.evaluate<Report>(`weft.runScenario(${JSON.stringify(readFileSync(file, "utf8"))})`);
    const gist = ({ passed, tick, stateHash }: Report) => [passed, tick, stateHash];
    const expected = [true, 3600, edited.stateHash];
    assert.deepEqual([JSON.parse(readFileSync(report, "utf8")) as Report, browsed].map(gist), [expected, expected]);
  });
}

test("a finger and a gamepad work the game UI, and what cannot run says why", async (context) => {
  const ada = example(context, "menus");
  const contents = `return weft.system("scripts.Probe", {}, function(world)
    for event in world:events("ui.action") do print(event.value) end
  end)`;
  await ada.apply({ op: "script", module: "scripts.Probe", contents, attach: ["/World"] });
  const url = await publish(context, ada);
  const [page, said] = await visit(context, url);
  await button(page, "Start").click();
  await eventually(async () => (await ticks(page)) > 0, true);
  const box = (await page.locator("canvas").boundingBox())!;
  const fingers = await page.context().newCDPSession(page);
  const touchPoints = [{ x: box.x + box.width / 2, y: box.y + box.height * 0.56 }];
  await fingers.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints });
  await fingers.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  await eventually(hasSaid(said, "ui.show:Settings"), true);
  await screenshot(page, "web-settings");
  await page.evaluate(
    `navigator.getGamepads = () => [{ mapping: "standard", connected: true, axes: [], buttons: [{ value: 0 }, { value: 1, pressed: true }] }]`,
  );
  await eventually(hasSaid(said, "ui.back"), true);

  await page.addInitScript("delete Navigator.prototype.gpu");
  await page.goto(`${url}?backend=webgpu`);
  await page.getByText("This browser cannot draw with WebGPU.").waitFor();
  await page.goto(url);
  await page.locator("canvas[data-backend=webgl2]").waitFor();
  writeFileSync(join(ada.folder, "site/content/manifest.json"), `{"format": 7}`);
  await page.reload();
  await page.getByText(/format 7, and needs a newer player/).waitFor();
});

test("a relay serves a live player that follows edits, outlasts its editor, and keeps strangers out", async (context) => {
  const ada = example(context, "animation");
  await ada.serve("-C", ada.project);
  const { ticket } = await ada.run<{ ticket: string }>("invite", "--role", "player");
  const address = await ada.startWebRelay();
  const [page, said] = await visit(context, `${address}/?backend=webgl2#${ticket}`);
  await button(page, "Start").click();
  const write = (words: string) => {
    const contents = `return weft.system("scripts.Probe", {}, function(world) if world:every("say", 0.1) then print("${words}") end end)`;
    return ada.apply({ op: "script", module: "scripts.Probe", contents, attach: ["/World"] });
  };
  await write("first");
  await eventually(hasSaid(said, "first"), true);
  assert.equal((await ada.run<{ loading: number }>("runtime", "query")).loading, 0);
  await screenshot(page, "web-live");

  await ada.stop("SIGTERM");
  await page.getByText(/^Offline/).waitFor();
  await write("second");
  await ada.serve("-C", ada.project);
  await eventually(hasSaid(said, "second"), true);

  const other = await ada.run<{ ticket: string }>("invite", "--role", "editor");
  await page.goto(`${address}/?other#${other.ticket}`);
  await page.getByText(/^Access denied/).waitFor();
});
