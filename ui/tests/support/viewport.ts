import assert from "node:assert/strict";
import type { Page } from "playwright-core";
import { button } from "./browser";

export type Point = [number, number];

/** The point of the page that is so many pixels from the viewport's middle. */
export async function fromMiddle(page: Page, right = 0, down = 0): Promise<Point> {
  const box = await page.getByTestId("viewport").boundingBox();
  assert(box);
  return [box.x + box.width / 2 + right, box.y + box.height / 2 + down];
}

/** Presses at the first point and moves to the second, leaving the button down. */
export async function hold(page: Page, from: Point, to: Point, button: "left" | "right" = "left") {
  await page.mouse.move(...from);
  await page.mouse.down({ button });
  await page.mouse.move(...to, { steps: 4 });
}

export async function sweep(page: Page, from: Point, to: Point) {
  await hold(page, from, to);
  await page.mouse.up();
}

/** Looks from above, where X is to the right and Z is down. */
export async function lookDown(page: Page) {
  await page.getByTestId("viewport").focus();
  await page.keyboard.press("7");
  await button(page, "Top").waitFor();
}
