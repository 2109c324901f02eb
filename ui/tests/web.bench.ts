// The web player's size, and its time to the first frame. `./dev bench web` runs it.
import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { closeBrowser, launchWithGraphics, newPage } from "./support/browser";
import { host } from "./support/site";

const MOST_MEGABYTES = 4;
const RUNS = 3;
const [built = "", folder] = [process.env.WEFT_BIN, mkdtempSync(join(tmpdir(), "weft-bench-"))];
const show = (what: string, figure: string) => console.log(what.padEnd(52), figure);

const player = join(built, "players", "web");
const megabytes =
  readdirSync(player).reduce((sum, file) => sum + gzipSync(readFileSync(join(player, file))).length, 0) / 1e6;
const isMet = megabytes <= MOST_MEGABYTES;
console.log("\n== web");
show("the web player, gzipped, MB", `${megabytes.toFixed(2)}   at most ${MOST_MEGABYTES}: ${isMet ? "met" : "MISSED"}`);

cpSync(new URL("../../examples/island-hop", import.meta.url), join(folder, "project"), { recursive: true });
const env = { ...process.env, WEFT_HOME: join(folder, "home"), WEFT_NETWORK: "loopback" };
execFileSync(join(built, "weft"), ["-C", "project", "export", "--target", "web", "-o", "site"], { cwd: folder, env });
const [server, url] = await host(join(folder, "site"));

/** In a new browser, until the first frame is on the screen; and then only to fetch and compile the same module. */
async function time(backend: string): Promise<[number, number]> {
  launchWithGraphics();
  const page = await newPage();
  await page.goto(`${url}?backend=${backend}`);
  await page.getByRole("button", { name: "Start", exact: true }).waitFor({ timeout: 120_000 });
  await page.screenshot({ timeout: 120_000 });
  const first = await page.evaluate<number>("performance.now()");
  const bare = await page.evaluate<number>(`(async (start) => {
    await WebAssembly.compile(await (await fetch("engine_bg.wasm", { cache: "reload" })).arrayBuffer());
    return performance.now() - start;
  })(performance.now())`);
  await closeBrowser();
  return [first, bare];
}

for (const backend of ["webgpu", "webgl2"]) {
  const runs: [number, number][] = [];
  while (runs.length < RUNS) runs.push(await time(backend));
  const [first = 0, bare = 0] = [0, 1].map((which) => runs.map((run) => run[which]!).sort((a, b) => a - b)[RUNS >> 1]);
  show(
    `the first frame on ${backend}`,
    `${first.toFixed(0)} ms, ${(first / bare).toFixed(1)} times fetching and compiling the module`,
  );
}
server.close();
rmSync(folder, { recursive: true });
process.exitCode = isMet ? 0 : 1;
