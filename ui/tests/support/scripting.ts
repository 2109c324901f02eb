import type { Locator, Page } from "playwright-core";
import { showTab } from "./browser";

export const SPIN = `return weft.behavior("scripts.Spin", {
  properties = {
    speed = { type = "number", default = 90 },
  },
}, function(world, entity, dt, script)
  world:rotate(entity, 0, script.speed * dt, 0)
end)
`;

/** The text of the script that shows. */
export const code = (page: Page) => page.getByRole("textbox", { name: "Script", exact: true });
export const check = (page: Page) => page.getByRole("status", { name: "Script check" });

export async function textOf(page: Page): Promise<string> {
  return (await code(page).locator(".cm-line").allTextContents()).join("\n");
}

export async function openScript(page: Page, name: string): Promise<Locator> {
  await (await showTab(page, "Scripts")).getByRole("button", { name, exact: true }).click();
  await page.getByRole("tabpanel", { name, exact: true }).locator(".cm-focused").waitFor();
  return code(page);
}

/** Puts the cursor at the end of a line, counted from 1. */
export async function goToLineEnd(page: Page, line: number) {
  await code(page).press("Control+Home");
  await code(page)
    .locator(".cm-line")
    .nth(line - 1)
    .evaluate((element) => getSelection()?.collapse(element, element.childNodes.length));
  await page.locator(".cm-lineNumbers .cm-activeLineGutter:visible", { hasText: String(line) }).waitFor();
}

export function gameButton(page: Page, name: string): Locator {
  return page.getByRole("group", { name: "Game", exact: true }).getByRole("button", { name, exact: true });
}

export async function ticks(page: Page): Promise<number> {
  return Number(await page.getByTestId("ticks").getAttribute("data-ticks"));
}
