import assert from "node:assert/strict";
import { after, test } from "node:test";
import type { EntityReport } from "../src/api/generated";
import { button, closeBrowser, eventually, field, row, screenshot } from "./support/browser";
import { Person } from "./support/person";
import { fromMiddle, hold, lookDown } from "./support/viewport";

after(closeBrowser);

test("a teammate is followed, and their drag moves live in an editor and a player", async (context) => {
  const [ada, bob] = [new Person(context), new Person(context)];
  const name = "<b>Ada</b> & co";
  const adas = await ada.openNewProject();
  await ada.takeName(name);
  await ada.apply({ op: "add", path: "/World/Crate", components: { RenderShape: {} } });
  await bob.join(ada);
  const bobs = await bob.openProject();
  await bob.startPlayer();
  const inGame = () =>
    bob.run<{ entities: EntityReport[] }>("runtime", "query", "/World/Crate").then(
      ({ entities }) => Math.sign(entities[0]!.world.translation[0]),
      () => null,
    );
  const inEditor = async () => Math.sign(Number(await field(bobs, "Translation X").inputValue()));
  await eventually(inGame, 0);

  await row(adas, "Crate").click();
  await lookDown(adas);
  await row(bobs, "Crate").locator(".watcher").waitFor();
  await button(bobs, `Follow ${name}`).click();
  await bobs.getByText(`Following ${name}`).waitFor();
  await button(bobs, "Top").waitFor();
  assert.equal(await bobs.locator("b").count(), 0);
  await row(bobs, "Crate").click();

  const { revision } = await bob.run<{ revision: string }>("status");
  await hold(adas, await fromMiddle(adas, 70), await fromMiddle(adas, 170));
  await eventually(() => Promise.all([inEditor(), inGame()]), [1, 1]);
  await screenshot(bobs, "following");
  await adas.keyboard.press("Escape");
  await adas.mouse.up();
  await eventually(() => Promise.all([inEditor(), inGame()]), [0, 0]);
  assert.equal((await bob.run<{ revision: string }>("status")).revision, revision);

  await bobs.keyboard.press("Escape");
  await bobs.getByText(`Following ${name}`).waitFor({ state: "detached" });
});
