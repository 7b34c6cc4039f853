import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { snapshot } from "turnback/conformance";
import { launchBrowser, screenshot } from "../../support/browser.mjs";
import { createHost, PLUGIN } from "./driver/host.mjs";
import { bash, write } from "./driver/model.mjs";
import { openPage } from "./driver/page.mjs";

let host, browser, project, ui;
before(async () => {
  host = await createHost();
  await host.add(PLUGIN);
  await host.start();
  browser = await launchBrowser();
  project = host.project("shop");
  const session = await host.listedSession(project);
  await host.play(session, "Write the first", [write("first.txt", "1\n")]);
  await host.play(session, "Write the second", [write("second.txt", "2\n")]);
  ui = await openPage(browser, host);
  await ui.openSession("Write the first");
});
after(async () => {
  if (ui) await screenshot(ui.page, "dsh-forks");
  await browser?.close();
  await host?.close();
});

const files = () => Object.keys(snapshot(project.root)).sort();
const sessions = async () => (await host.api("session.list", {})).items.filter(({ blank }) => !blank).length;

async function forkAndRestore() {
  await ui.card(2).waitFor();
  await ui.button("Fork and restore files", ui.rows("checkpoint").nth(1)).click();
  await ui.confirm("Restore");
  await ui.card(2).waitFor({ state: "detached" });
}

test("a fork's totals and panel count the turns that it inherits", async () => {
  await forkAndRestore();
  await ui.play(2, "Try another way", [write("other.txt", "a\nb\n")]);
  const totals = ui.page.locator(".turnback-totals", { hasText: "2 files +3 −0" });
  await totals.click();
  await ui.column.getByRole("combobox").selectOption({ label: "All pending" });
  await ui.column.getByText("first.txt").first().waitFor();

  await ui.button("Close", ui.column).first().click();
  await ui.page.locator(".turnback-totals:focus").waitFor();
});

test("going back to the same row again also takes back the first fork's work", async () => {
  await ui.openSession("Write the first");
  await forkAndRestore();
  assert.deepEqual(files(), ["first.txt"]);
});

test("a double click makes one fork, and a card shows the number that its dialog uses", async () => {
  const count = await sessions();
  await ui.openSession("Write the first");
  await ui
    .card(2)
    .getByText(/Turn 2/)
    .waitFor();
  await ui.button("Fork", ui.rows("checkpoint").nth(1)).dblclick();
  await ui.card(2).waitFor({ state: "detached" });
  assert.equal(await sessions(), count + 1);
});

test("at 390 px the totals do not cover the header", async () => {
  await ui.page.setViewportSize({ width: 390, height: 800 });
  await ui.page.locator(".turnback-totals").waitFor({ state: "hidden" });
  await screenshot(ui.page, "dsh-390");
  await ui.page.setViewportSize({ width: 1400, height: 1000 });
});

test("a card does not say Undone while a file outside the workspace stays", async () => {
  const session = await host.listedSession(host.project("inside"));
  const outside = join(host.folder, "tmp/outside.txt");
  await host.play(session, "Write in two places", [write("in.txt", "i\n"), write(outside, "o\n")]);
  const [{ turn }] = await host.ask(session, "log");
  await host.ask(session, "undo", { scope: { kind: "turn", turn } });
  assert.ok(existsSync(outside));
  assert.equal((await host.ask(session, "log"))[0].status, "mixed");
});

test("the top row of a long chat forks from a turn that is not loaded", async () => {
  const session = await host.listedSession(host.project("long"));
  for (let turn = 1; turn <= 12; turn++)
    await host.play(session, `Step ${turn} of many`, [bash("true"), bash("true"), bash("true")]);
  await ui.page.getByRole("treeitem", { name: /^long/ }).click();
  await ui.openSession("Step 1 of many");
  await ui.page.locator('[data-turn-tail="12"]').waitFor();
  const loaded = await ui.rows("checkpoint").count();
  assert.ok(loaded < 12);
  await ui.button("Fork", ui.rows("checkpoint").first()).click();
  await ui.page.locator('[data-turn-tail="12"]').waitFor({ state: "detached" });
  await ui.page
    .locator("[data-turn-tail]")
    .last()
    .and(ui.page.locator(`[data-turn-tail="${12 - loaded}"]`))
    .waitFor();
  assert.deepEqual(ui.errors, []);
});
