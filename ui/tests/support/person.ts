import assert from "node:assert/strict";
import { execFile, spawn, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { TestContext } from "node:test";
import { promisify } from "node:util";
import type { Page } from "playwright-core";
import type { AssetReport, EntityReport, JsonValue, Role, Step } from "../../src/api/generated";
import { enter, field, newPage } from "./browser";

function executable(): string {
  assert(process.env.WEFT_BIN, "Set WEFT_BIN to the folder that holds the weft executable.");
  return join(process.env.WEFT_BIN, "weft");
}

/** Someone with their own key, folder, `weft serve` and browser profile, all gone when the test ends. */
export class Person {
  readonly folder = mkdtempSync(join(tmpdir(), "weft-ui-"));
  readonly project = join(this.folder, "Game");
  private readonly options = {
    cwd: this.folder,
    env: { ...process.env, HOME: this.folder, WEFT_HOME: join(this.folder, "home"), WEFT_NETWORK: "loopback" },
  };
  private server: ChildProcess | null = null;
  private player: ChildProcess | null = null;
  private relay: ChildProcess | null = null;
  private screen: ChildProcess | null = null;
  private page: Page | null = null;
  private readonly rooms: ChildProcess[] = [];

  constructor(context: TestContext) {
    context.after(async () => {
      await this.page?.context().close();
      this.player?.kill("SIGKILL");
      this.relay?.kill("SIGKILL");
      for (const room of this.rooms) room.kill();
      await this.stop();
      this.screen?.kill();
      rmSync(this.folder, { recursive: true, force: true });
    });
  }

  async weft<Output>(args: string[], input?: string): Promise<Output> {
    const running = promisify(execFile)(executable(), [...args, "--json"], this.options);
    running.child.stdin?.end(input);
    return JSON.parse((await running).stdout) as Output;
  }

  async apply(...ops: Step[]) {
    await this.weft(["-C", this.project, "apply", "-"], JSON.stringify({ ops }));
  }

  async set(entity: string, component: string, data: Record<string, JsonValue>) {
    await this.apply({ op: "set", entity, component, data });
  }

  /** Runs a command in the project. */
  async run<Output>(...args: string[]): Promise<Output> {
    return this.weft(["-C", this.project, ...args]);
  }

  async entities(...target: string[]): Promise<EntityReport[]> {
    return (await this.run<{ entities: EntityReport[] }>(...target, "inspect")).entities;
  }

  async entity(name: string, ...target: string[]): Promise<EntityReport | undefined> {
    return (await this.entities(...target)).find((entity) => entity.name === name);
  }

  /** The text of a script's file, or undefined while there is none. */
  async script(name: string): Promise<string | undefined> {
    return readFile(join(this.project, "Scripts", `${name}.lua`), "utf8").catch(() => undefined);
  }

  async preferences(): Promise<unknown> {
    const settings = await readFile(join(this.folder, "home", "settings.json"), "utf8").catch(() => "{}");
    return (JSON.parse(settings) as { preferences?: unknown }).preferences;
  }

  /** Starts a game with no window, which follows this person's editor. */
  async startPlayer() {
    const { ticket } = await this.run<{ ticket: string }>("invite", "--role", "player");
    this.player = spawn(`${executable()}-player`, [ticket, "--headless"], { ...this.options, stdio: "ignore" });
  }

  /** Starts a relay for this person's project, and gives the address of its web player. */
  async startWebRelay(): Promise<string> {
    const { ticket } = await this.run<{ ticket: string }>("invite", "--role", "relay");
    const relay = spawn(`${executable()}-relay`, ["--data", "relay", "--json", "--web", "127.0.0.1:0", ticket], {
      ...this.options,
      stdio: ["ignore", "pipe", "inherit"],
    });
    this.relay = relay;
    for await (const line of createInterface(relay.stdout)) return (JSON.parse(line) as { web: string }).web;
    throw new Error("weft-relay ended without giving an address");
  }

  /** Runs `weft room`. What it returns gives the next line of its output, after sending an order if there is one. */
  startRoom(...args: string[]): (order?: object) => Promise<string> {
    const child = spawn(executable(), ["-C", this.project, "room", ...args], {
      ...this.options,
      stdio: ["pipe", "pipe", "ignore"],
    });
    this.rooms.push(child);
    const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
    return async (order) => {
      if (order) child.stdin.write(`${JSON.stringify(order)}\n`);
      return String((await lines.next()).value);
    };
  }

  copyExample(name: string) {
    cpSync(new URL(`../../../examples/${name}`, import.meta.url), this.project, { recursive: true });
  }

  async assets(): Promise<AssetReport[]> {
    return (await this.run<{ assets: AssetReport[] }>("asset", "list")).assets;
  }

  async asset(name: string): Promise<AssetReport | undefined> {
    return (await this.assets()).find((asset) => asset.name === name);
  }

  /** Starts an X server for the native windows that a later `weft serve` opens. They end with that. */
  async startScreen() {
    const args = ["-displayfd", "1", "-screen", "0", "640x400x24", "-nolisten", "tcp", "-noreset"];
    const screen = spawn("Xvfb", args, { stdio: ["ignore", "pipe", "ignore"] });
    this.screen = screen;
    const [number] = (await once(createInterface(screen.stdout), "line")) as [string];
    Object.assign(this.options.env, { DISPLAY: `:${number}`, WAYLAND_DISPLAY: "", TMPDIR: this.folder });
  }

  /** Starts `weft serve`, and gives its address. */
  async serve(...args: string[]): Promise<string> {
    const server = spawn(executable(), [...args, "serve", "--json"], {
      ...this.options,
      detached: this.screen !== null,
      stdio: ["ignore", "pipe", "inherit"],
    });
    this.server = server;
    for await (const line of createInterface(server.stdout)) return (JSON.parse(line) as { url: string }).url;
    throw new Error("weft serve ended without giving an address");
  }

  async stop(signal: NodeJS.Signals = "SIGKILL") {
    const { server } = this;
    if (!server || server.exitCode !== null || server.signalCode !== null) return;
    process.kill(this.screen ? -server.pid! : server.pid!, signal);
    await once(server, "exit");
  }

  async openStartScreen(): Promise<Page> {
    return this.visit(await this.serve());
  }

  async openNewProject(template: "empty" | "starter" = "empty"): Promise<Page> {
    await this.weft(["new", this.project, "--template", template]);
    return this.openProject();
  }

  async join(host: Person, role: Role = "editor") {
    const { ticket } = await host.run<{ ticket: string }>("invite", "--role", role);
    await this.weft(["join", ticket, this.project]);
  }

  async takeName(name: string) {
    assert(this.page);
    await this.page.getByRole("button", { name: "Your name and colour" }).click();
    await enter(field(this.page, "Your name"), name);
    await this.page.keyboard.press("Escape");
  }

  async openProject(): Promise<Page> {
    const page = await this.visit(await this.serve("-C", this.project));
    await page.getByRole("treeitem").first().waitFor();
    return page;
  }

  private async visit(url: string): Promise<Page> {
    await this.page?.context().close();
    const page = await newPage();
    this.page = page;
    await page.goto(url);
    return page;
  }
}
