// Views show what was asked for, and lose nothing on a poor link.
import assert from "node:assert/strict";
import { test } from "node:test";
import { openApp } from "./driver/browser.mjs";
import { startPaseo } from "./driver/daemon.mjs";
import { assertFits, browser, button, reviewIn, sees, shop, shot } from "./driver/shop.mjs";

const lose = () => Promise.reject(new Error("The link dropped."));

test("a file pressed on the card is shown, whatever the filter", async (t) => {
  const page = await (await shop(t)).open();
  await button(page, "Review Turn 1").click();
  await page.getByLabel("Filter files").fill("package");
  await sees(reviewIn(page), "1.5.0");
  await button(page.getByRole("group"), /total\.ts/).click();
  await button(reviewIn(page), "Keep src/cart/total.ts").waitFor();
  assert.equal(await page.getByLabel("Filter files").inputValue(), "");
});

test("a diff whose request failed comes after all", async (t) => {
  const { paseo, open } = await shop(t);
  const { rpc } = paseo;
  paseo.rpc = (name, input) => (input.method === "rows" ? lose() : rpc(name, input));
  const page = await open();
  await button(page, /total\.ts/).click();
  await sees(reviewIn(page), "The link dropped");
  paseo.rpc = rpc;
  await sees(reviewIn(page), "Never below zero");
});

test("an undo whose answer was lost is reported as done", async (t) => {
  const { paseo, before, open } = await shop(t);
  const { rpc } = paseo;
  paseo.rpc = (name, input) => (input.request?.expect ? rpc(name, input).then(lose) : rpc(name, input));
  const page = await open();
  await button(page, "Undo Turn 1").click();
  await button(page.getByRole("dialog"), "Undo").click();
  await sees(page.getByRole("status"), "Undid changes to 7 files");
  assert.deepEqual(paseo.snapshot(), before);
});

test("settings chosen while another is being saved are saved too, and providers in use are listed", async (t) => {
  const { paseo, open } = await shop(t);
  const { rpc } = paseo;
  let release;
  const held = new Promise((resolve) => (release = resolve));
  paseo.rpc = (name, input) =>
    name === "settings.save" ? held.then(() => rpc(name, input)) : rpc(name, input);
  const page = await open({ width: 390 });
  const radio = (group, name) => page.getByRole("radiogroup", { name: group }).getByRole("radio", { name });
  await page.evaluate(() => globalThis.host.runCommand("Turnback: configure sources"));
  await radio("codex", "Edit records").click();
  await shot(page, "settings-saving");
  await button(page, "claude").click();
  await radio("claude", "Native diff").press("Space");
  release();
  await page.getByText("Saving…").waitFor({ state: "detached" });
  assert.deepEqual((await rpc("settings.read")).values.providers, { codex: "edits", claude: "native" });
});

test("the history reaches past many empty turns, and a long rename keeps its old name on a phone", async (t) => {
  const { agent, open } = await shop(t);
  const long = "docs/a-rather-long-name-for-the-list-of-all-changes.md";
  await agent.turn("Rename", (turn) => turn.shell(`mv CHANGELOG.md ${long}`));
  for (let turn = 0; turn < 33; turn++) await agent.turn("Only talk", () => {});
  const page = await open({ width: 390 });
  await page.evaluate(() => globalThis.host.runCommand("Turnback: show turn history"));
  assert.equal(await button(page, "Restore to before turn 1").innerText(), "Restore");
  const old = page.getByText("CHANGELOG.md →");
  assert.ok(await old.evaluate((node) => node.offsetWidth >= node.scrollWidth && node.offsetWidth > 80));
  await assertFits(page);
  await shot(page, "390-history");
});

test("Space ticks a checkbox", async (t) => {
  const { paseo, open } = await shop(t);
  paseo.write({ "package.json": "{}\n" });
  const page = await open();
  await button(page, "Undo Turn 1").click();
  await page.getByRole("checkbox", { name: /Skip/ }).press("Space");
  await page.getByRole("checkbox", { name: /Skip/, checked: true }).waitFor();
});

test("a card names what no undo brings back, and folds ignored files", async (t) => {
  const paseo = await startPaseo(t, {
    ".gitignore": "data/\n",
    "data/a.csv": "1\n",
    "node_modules/a/b.js": "",
  });
  const agent = paseo.agent();
  await agent.turn("Look", () => {});
  await agent.turn("Clean up", (turn) => turn.shell("rm -r data node_modules"));
  const page = await openApp(t, browser, paseo, agent, { width: 390 });
  const card = page.getByRole("group", { name: "Turn 2" });
  await sees(card, /node_modules/);
  await button(card, /1 ignored/).click();
  await button(card, /a\.csv/).waitFor();
  await shot(page, "390-notices");
});
