import { after, before, test } from "node:test";
import type { Step } from "../src/api/generated";
import { closeBrowser, launchWithGraphics, row, screenshot } from "./support/browser";
import { Person } from "./support/person";

before(launchWithGraphics);
after(closeBrowser);

test("a long edit from the command line shows its progress until it is in the outliner", async (context) => {
  const ada = new Person(context);
  const page = await ada.openNewProject();
  const ops = Array.from({ length: 20_000 }, (_, index): Step => ({ op: "add", path: `/World/E${index}` }));
  const bar = page.locator(".long-edit progress");
  await Promise.all([bar.waitFor().then(() => screenshot(page, "long-edit")), ada.apply(...ops)]);
  await bar.waitFor({ state: "detached" });
  await row(page, "E0").waitFor();
});
