import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { chromium, type Browser, type Locator, type Page } from "playwright-core";

const PATIENCE_MS = 30_000;
const [WIDTH = 1280, HEIGHT = 720] = process.env.WEFT_WINDOW?.split("x").map(Number) ?? [];
const POLL_MS = 50;
const LAG_MS = Number(process.env.WEFT_LAG ?? 0);
const QUIET = [
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--disable-quic",
  "--no-first-run",
];

let browser: Promise<Browser> | undefined;
const pageErrors: string[] = [];

function findChromium(): string {
  const folders = process.env.PATH?.split(delimiter) ?? [];
  const candidates = folders.flatMap((folder) => [join(folder, "chromium"), join(folder, "chromium-browser")]);
  const found = candidates.find((path) => existsSync(path));
  assert(found, "These tests need chromium on PATH.");
  return found;
}

/** Both of the web player's backends, in software. */
const GRAPHICS = [
  "--use-angle=swiftshader",
  "--enable-unsafe-swiftshader",
  "--enable-unsafe-webgpu",
  "--enable-features=Vulkan",
  "--use-vulkan=swiftshader",
  "--use-webgpu-adapter=swiftshader",
];

/** Call it before the first page of a file's tests. */
export function launchWithGraphics() {
  browser = chromium.launch({ executablePath: findChromium(), args: [...QUIET, ...GRAPHICS] });
}

/** Runs in the page. It holds back frames and answers at random, as a busy machine does, to bring races out. */
function lag(mostMs: number) {
  const [ask, askFrame, cancelled] = [window.fetch, window.requestAnimationFrame, new Set<number>()];
  let last = 0;
  window.fetch = (...request) =>
    ask(...request).finally(() => new Promise((resume) => window.setTimeout(resume, Math.random() * mostMs)));
  window.cancelAnimationFrame = (id) => void cancelled.add(id);
  window.requestAnimationFrame = (draw) => {
    const id = ++last;
    window.setTimeout(() => askFrame((time) => cancelled.delete(id) || draw(time)), Math.random() * mostMs);
    return id;
  };
}

export async function newPage(): Promise<Page> {
  browser ??= chromium.launch({ executablePath: findChromium(), args: QUIET });
  const context = await (await browser).newContext({ viewport: { width: WIDTH, height: HEIGHT } });
  context.setDefaultTimeout(PATIENCE_MS);
  if (LAG_MS > 0) await context.addInitScript(`(${lag.toString()})(${LAG_MS})`);
  const page = await context.newPage();
  page.on("pageerror", (error) => pageErrors.push(error.message));
  page.on("console", (message) => {
    if (message.text().includes("Content Security Policy")) pageErrors.push(message.text());
  });
  return page;
}

/** Fails if any page threw, or broke its content security policy. */
export async function closeBrowser() {
  await (await browser)?.close();
  assert.deepEqual(pageErrors, []);
}

/** Waits until `read` gives `expected`. */
export async function eventually(read: () => Promise<unknown>, expected: unknown) {
  const deadline = Date.now() + PATIENCE_MS;
  let actual = await read();
  while (!isDeepStrictEqual(actual, expected) && Date.now() < deadline) {
    await setTimeout(POLL_MS);
    actual = await read();
  }
  assert.deepEqual(actual, expected);
}

export function row(page: Page, name: string): Locator {
  return page.getByRole("treeitem", { name, exact: true });
}

export function tile(page: Page, name: string): Locator {
  return page.getByRole("listbox", { name: "Assets" }).getByRole("option", { name, exact: true });
}

export function field(page: Page, name: string): Locator {
  return page.getByRole("textbox", { name, exact: true });
}

export function button(page: Page, name: string): Locator {
  return page.getByRole("button", { name, exact: true });
}

export async function enter(input: Locator, text: string) {
  await input.fill(text);
  await input.press("Enter");
}

/** Presses in the middle of `target` and moves right, leaving the button down. */
export async function dragRight(target: Locator, pixels: number) {
  const box = await target.boundingBox();
  assert(box);
  const [x, y] = [Math.round(box.x + box.width / 2), box.y + box.height / 2];
  const { mouse } = target.page();
  await mouse.move(x, y);
  await mouse.down();
  await mouse.move(x + pixels, y, { steps: 5 });
}

export async function choose(page: Page, menu: string, ...items: string[]) {
  await page.getByRole("menubar").getByRole("menuitem", { name: menu, exact: true }).click();
  for (const item of items) await page.getByRole("menu").last().getByText(item, { exact: true }).click();
}

/** Clicks a button that opens a menu, and then an item of that. */
export async function pick(opener: Locator, item: string) {
  await opener.click();
  await opener.page().getByRole("menu").getByText(item, { exact: true }).click();
}

export async function showTab(page: Page, name: string): Promise<Locator> {
  await page.getByRole("tab", { name }).click();
  return page.getByRole("tabpanel", { name });
}

/** Saves a picture in each theme for people to look at, if WEFT_SCREENSHOTS names a folder. */
export async function screenshot(page: Page, name: string) {
  const folder = process.env.WEFT_SCREENSHOTS;
  if (!folder) return;
  for (const theme of ["light", "dark"]) {
    await page.evaluate((theme) => (document.documentElement.dataset.theme = theme), theme);
    await page.screenshot({ path: join(folder, `${name}-${theme}.png`) });
  }
}
