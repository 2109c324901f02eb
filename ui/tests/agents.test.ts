/* eslint-disable @typescript-eslint/no-unsafe-member-access, @typescript-eslint/no-unsafe-argument, @typescript-eslint/no-unsafe-assignment */
import assert from "node:assert/strict";
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { AjvJsonSchemaValidator } from "@modelcontextprotocol/sdk/validation/ajv";
import type { Log, StatusReport, WorkspaceList } from "../src/api/generated";
import { Agent } from "./support/agent";
import { button, choose, closeBrowser, eventually, field, row, screenshot, showTab } from "./support/browser";
import { Person } from "./support/person";

after(closeBrowser);

const hero = (reach: number) => `return weft.behavior("scripts.Hero", {}, function(world, entity, dt)
  world:move_by_input(entity, 4, dt)
  for _, coin in ipairs(world:children(world:find_name("Coins"))) do
    if world:distance(entity, coin) < ${reach} then
      world:destroy(coin)
      world:state_add("score")
    end
  end
end)
`;
const LEVEL = [
  { op: "add", path: "/World/Floor", components: { RenderShape: { size: [12, 0.1, 12], color: [0.2, 0.5, 0.2] } } },
  {
    op: "add",
    path: "/World/Sun",
    components: { Light: { kind: "directional" }, Transform: { rotation: [-50, 30, 0] } },
  },
  {
    op: "add",
    path: "/World/Hero",
    components: { RenderShape: { shape: "capsule" }, Transform: { translation: [-2, 0.5, 0] } },
  },
  { op: "add", path: "/World/Coins" },
  {
    op: "add",
    path: "/World/Coins/Coin",
    components: { RenderShape: { shape: "sphere", color: [1, 0.7, 0] }, Transform: { translation: [0, 1, 0] } },
  },
  { op: "place", entity: "/World/Coins/Coin", copies: [{ translation: [2, 1, 0] }, { translation: [4, 1, 0] }] },
  { op: "script", module: "Hero", contents: hero(0.1), attach: ["/World/Hero"] },
];
const scenario = {
  actions: [
    { action: "input", move: [1, 0], ticks: 100 },
    { action: "assert", stateKey: "score", stateEquals: 3 },
  ],
};
const CRATE = { ops: [{ op: "add", path: "/World/Crate", components: { RenderShape: {} } }] };
const TRIANGLE = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";

const revision = async (person: Person) => (await person.run<StatusReport>("-w", "main", "status")).revision;
const workspaces = async (person: Person) => (await person.run<WorkspaceList>("workspace", "list")).workspaces;

test("an agent builds a game from nothing, mends a failed play-test, looks and submits; a person merges", async (context) => {
  const ada = new Person(context);
  const agent = await Agent.of(ada, context, []);
  const { tools } = await agent.client.listTools();
  const fits = (name: string, input: object) =>
    new AjvJsonSchemaValidator().getValidator(tools.find((it) => it.name === name)!.inputSchema as object)(input).valid;
  assert.deepEqual([fits("weft_change", { ops: LEVEL }), fits("weft_verify", { scenario })], [true, true]);
  assert.deepEqual(
    [fits("weft_change", { ops: [{ op: "add", paht: "/" }] }), fits("weft_inspect", { stag: {} })],
    [false, false],
  );
  const manual = await agent.client.readResource({ uri: "weft://manual/llms.txt" });
  assert.match(JSON.stringify(manual.contents), /weft:\/\/manual\/lua-api.md/);
  assert((await agent.client.listResources()).resources.some(({ uri }) => uri === "weft://manual/agents.md"));

  assert.equal((await agent.use("workspace", { action: "create", kind: "project", name: "Game" })).workspace, "main");
  const untouched = await revision(ada);
  const help = await agent.use("inspect", { schemas: { names: ["RenderShape"] }, lua: { search: "move_by_input" } });
  assert.match(help.schemas.items[0].fields.shape, /capsule/);
  assert.match(help.lua.items[0], /move_by_input\(entity/);

  const built = await agent.use("change", { label: "Build the level", ops: LEVEL, requestId: "level" });
  assert.deepEqual([built.workspace, built.ownWorkspace, built.validation.valid], ["robin-1", true, true]);
  assert.match((await agent.use("verify")).checked, /structure only/);
  const failed = await agent.use("verify", { scenario });
  assert.equal(failed.passed, false);
  assert.match(failed.run.failures[0], /score/);
  const before = await agent.use("observe");

  const found = await agent.use("inspect", { files: { search: "distance" } });
  assert.match(found.files.items[0], /^Scripts\/Hero.lua:4: /);
  await agent.use("change", { label: "Reach farther", ops: [{ op: "script", module: "Hero", contents: hero(1) }] });
  assert.equal((await agent.use("verify", { scenario })).passed, true);
  await agent.use("change", {
    ops: [{ op: "set", entity: "/World/Hero", component: "RenderShape", data: { color: [1, 0, 0] } }],
  });
  const seen = await agent.use("observe", { scenario, since: before.id, size: [320, 200] });
  const picture = agent.result.content[1];
  assert(picture?.type === "image" && seen.ready);
  const png = Buffer.from(picture.data, "base64");
  assert.deepEqual([png.toString("latin1", 1, 4), png.readUInt32BE(16), png.length > 5000], ["PNG", 320, true]);
  assert.deepEqual(seen.authored.items, [
    { changed: "/World/Hero", fields: { components: { RenderShape: { color: { from: null, to: [1, 0, 0] } } } } },
  ]);
  assert.deepEqual([seen.runtime.total, seen.since.state], [4, { score: { from: null, to: 3 } }]);
  assert.match(JSON.stringify((await agent.use("profile")).profile.hotSpots), /scripts.Hero/);

  const submitted = await agent.use("submit", { summary: "Three coins to collect." });
  assert.deepEqual([submitted.into, submitted.revision], ["main", seen.revision]);
  assert.deepEqual([await revision(ada), await ada.entity("Hero")], [untouched, undefined]);
  assert.equal((await workspaces(ada))[1]?.review?.submission.author.agent, "Robin");
  await ada.run("workspace", "merge", "robin-1");
  assert(await ada.entity("Coin_3"));
  const { entries } = await ada.run<Log>("log");
  assert.deepEqual(entries.filter(({ author }) => author.agent).length, 4);
  assert.equal(entries[0]?.author.agent, undefined);
});

test("what an agent must not do is refused", async (context) => {
  const ada = new Person(context);
  await ada.weft(["new", ada.project, "--template", "empty"]);
  await ada.weft(["new", join(ada.folder, "Private"), "--template", "empty"]);
  await ada.run("workspace", "new", "adas");
  const [art, secret] = [join(ada.folder, "art"), join(ada.folder, "secret.obj")];
  mkdirSync(art);
  mkdirSync(join(ada.project, "Tests"), { recursive: true });
  [secret, join(art, "Sail.obj")].forEach((file) => writeFileSync(file, TRIANGLE));
  writeFileSync(join(ada.folder, "outside.json"), JSON.stringify({ actions: [] }));
  [join(art, "link.obj"), join(ada.project, "link.txt")].forEach((link) => symlinkSync(secret, link));
  symlinkSync(join(ada.folder, "outside.json"), join(ada.project, "Tests", "Link.json"));
  const agent = await Agent.of(ada, context, ["-C", ada.project, "--allow-import", art]);
  const before = (await workspaces(ada)).map(({ revision }) => revision);

  for (const tool of ["merge", "approve", "members"]) await agent.isRefused(tool, {}, /there is no tool/);
  await agent.isRefused("workspace", { action: "merge" }, /^action: .*list, open, create/);
  await agent.isRefused("change", { ...CRATE, workspace: "main" }, /there is no field "workspace"/);
  await agent.isRefused("submit", { summary: "Ada's work" }, /not this agent's workspace/);
  await agent.isRefused("workspace", { action: "create", kind: "workspace", name: "adas" }, /already/);
  for (const name of ["Private", "../Private"]) {
    await agent.isRefused("workspace", { action: "open", kind: "project", name }, /may open no project/);
  }
  await agent.isRefused("workspace", { action: "create", kind: "project", name: "Other" }, /--projects/);
  for (const read of [secret, "../secret.obj", "..\\secret.obj", ".weft/owner.json"]) {
    await agent.isRefused("inspect", { files: { read } }, /only the project's own files/);
  }
  await agent.isRefused("inspect", { files: { read: "link.txt" } }, /there is no file/);
  assert.equal((await agent.use("inspect", { files: { search: "f 1 2 3" } })).files.total, 0);
  for (const scenario of ["../../outside", join(ada.folder, "outside.json"), "Link"]) {
    await agent.isRefused("verify", { scenario }, /Tests\/ has no/);
  }
  for (const file of [secret, "../secret.obj", join(art, "link.obj"), join(art, "..", "secret.obj")]) {
    await agent.isRefused("change", { ops: [{ op: "import", file }] }, /^ops\[0\].file: .*--allow-import/);
  }
  assert.equal((await workspaces(ada)).length, 2);

  await agent.use("workspace", { action: "open", kind: "workspace", name: "adas" });
  const imported = await agent.use("change", {
    ops: [{ op: "import", file: join(art, "Sail.obj"), at: "/World/Sail" }],
  });
  assert.deepEqual([imported.workspace, imported.added], ["robin-1", ["/World/Sail"]]);
  const other = await Agent.of(ada, context, ["-C", ada.project, "--name", "Wren", "-w", "robin-1"]);
  await other.isRefused("submit", { summary: "Robin's work" }, /not this agent's workspace/);
  assert.equal((await other.use("change", CRATE)).workspace, "wren-1");
  const after = await workspaces(ada);
  assert.deepEqual(
    after.filter(({ agent }) => !agent).map(({ revision }) => revision),
    before,
  );
  assert.equal(after.find(({ name }) => name === "robin-1")?.parent, "adas");
});

test("bad input is refused whole, and a repeated request is applied once even after a restart", async (context) => {
  const ada = new Person(context);
  await ada.weft(["new", ada.project, "--template", "empty"]);
  const agent = await Agent.of(ada, context);
  const shape = (data: object) => ({
    ops: [...CRATE.ops, { op: "set", entity: "/World/Crate", component: "RenderShape", data }],
  });
  await agent.isRefused("change", shape({ shape: "boxx" }), /^ops\[1\].data.shape: .*box, sphere, capsule/);
  await agent.isRefused("change", shape({ colour: [1, 1, 1] }), /^ops\[1\].data.colour: .*shape, size, color/);
  await agent.isRefused("inspect", { stage: { dept: 1 } }, /^stage.*"dept".*path, depth/);
  await agent.isRefused("verify", { scenario: { actions: [{ action: "wait" }] } }, /actions\[0\].action/);
  const script = (bytes: number) => ({
    ops: [{ op: "script", module: "Big", contents: `return "${"x".repeat(bytes)}"` }],
  });
  await agent.isRefused("change", script(1_100_000), /^ops\[0\].contents: .*1 MiB/);
  assert.equal((await workspaces(ada)).length, 1);

  const first = await agent.use("change", { ...CRATE, requestId: "7" });
  await agent.isRefused("change", { ...shape({}), requestId: "7" }, /^requestId: /);
  await agent.client.close();
  const again = await Agent.of(ada, context);
  const second = await again.use("change", { ...CRATE, requestId: "7" });
  assert.deepEqual([second.repeated, second.workspace, second.revision], [true, first.workspace, first.revision]);
  await again.use("change", script(1_000_000));
  assert.match((await again.use("inspect", { files: { read: "Scripts/Big.lua" } })).files.items[0], /more bytes/);
});

test("with 100,000 entities every answer is small, and says how to go on", async (context) => {
  const ada = new Person(context);
  await ada.weft(["new", ada.project, "--template", "empty"]);
  const agent = await Agent.of(ada, context);
  const row = Array.from({ length: 99 }, (_, index) => ({ op: "add", path: `/World/Row/Post${index}` }));
  const copies = Array.from({ length: 999 }, (_, index) => ({ translation: [0, 0, index] }));
  const ops = [
    { op: "add", path: "/World/Row", components: { RenderShape: {} } },
    ...row,
    { op: "place", entity: "/World/Row", copies },
  ];
  await agent.use("change", { ops });

  const { stage } = await agent.use("inspect");
  assert.deepEqual([stage.total, String(stage.more).includes(`skip: ${stage.items.length}`)], [100_001, true]);
  const last = await agent.use("inspect", { stage: { skip: 100_000 } });
  assert.deepEqual([last.stage.items[0].path, last.stage.more], ["/World/Row_1000/Post98", undefined]);
  const sections = "stage schemas assets scripts lua files diff diagnosis runtime selection".split(" ");
  const all = await agent.use("inspect", Object.fromEntries(sections.map((name) => [name, {}])));
  assert.deepEqual(
    sections.filter((name) => !(name in all) || all[name] === "too large to show"),
    [],
  );
  assert((await agent.use("inspect", { files: { read: "Scenes/Main.usda" } })).files.total > 100_000);
  await agent.use("verify", { scenario: { actions: [{ action: "inspect" }] } });
  assert.equal((await agent.use("observe")).authored.total, 100_001);
  await agent.use("profile");
  await agent.use("submit", { summary: "Posts." });
});

test("an editor that opens later shows the agent at work, and the agent sees its selection", async (context) => {
  const ada = new Person(context);
  await ada.weft(["new", ada.project, "--template", "empty"]);
  await ada.apply({ op: "add", path: "/World/Lamp" });
  const agent = await Agent.of(ada, context);
  assert.match((await agent.use("inspect", { selection: {} })).selection, /no editor open/);
  const page = await ada.openProject();
  await ada.takeName("Ada");
  await row(page, "Lamp").click();
  await eventually(
    async () => (await agent.use("inspect", { selection: {} })).selection.items?.[0]?.path as unknown,
    "/World/Lamp",
  );

  await choose(page, "File", "Connect an agent…");
  await button(page, "Cursor").click();
  await eventually(async () => (await field(page, "Configuration").inputValue()).includes("mcpServers"), true);
  const { command, args } = JSON.parse(await field(page, "Configuration").inputValue()).mcpServers.weft;
  assert.deepEqual([readFileSync(command).length > 0, args], [true, ["-C", ada.project, "mcp"]]);
  await page.getByText("At work: Robin (Ada's agent)").waitFor();
  await screenshot(page, "agent-dialog");
  await page.keyboard.press("Escape");

  await agent.use("change", { ...CRATE, label: "Add a crate" });
  await page.locator("[data-tip*='in robin-1']").click();
  await row(page, "Crate").waitFor();
  await (await showTab(page, "History")).getByText("Robin (Ada's agent)").first().waitFor();
  await agent.use("submit", { summary: "A crate." });
  await (await showTab(page, "Review")).getByText("Robin (Ada's agent)").first().waitFor();
  await screenshot(page, "agent-review");
  await agent.client.close();
  await button(page, "Watch Robin (Ada's agent)").waitFor({ state: "detached" });
});
