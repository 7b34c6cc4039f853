import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { launchBrowser } from "../../support/browser.mjs";
import { createHost, PLUGIN } from "./driver/host.mjs";
import { edit, read, subagent, write } from "./driver/model.mjs";
import { openPage } from "./driver/page.mjs";

let host, browser, project, ui, unopened;

before(async () => {
  host = await createHost();
  project = host.project("old", { "a.txt": "one\ntwo\nthree\n" });
  await host.start();
  const opened = await host.listedSession(project);
  host.model.script("Help out", [write("child.txt", "c\n")]);
  await host.play(opened, "Before the plugin", [
    read("a.txt"),
    edit("a.txt", "two", "second"),
    subagent("Help out", false),
  ]);
  unopened = await host.session(host.project("other"));
  await host.play(unopened, "Also before", [write("early.txt", "e\n")]);
  await host.stop();
  await host.add(PLUGIN);
  await host.start();
  browser = await launchBrowser();
  ui = await openPage(browser, host);
});

after(async () => {
  await browser?.close();
  await host?.close();
});

test("an old session shows its diffs when first opened, and offers no undo", async () => {
  await ui.openSession("Before the plugin");
  await ui.card(1).getByText("Edited 2 files").waitFor();
  assert.match(await ui.card(1).innerText(), /imported, read-only/);
  await ui.button(/^Edit .*a\.txt/).click();
  await ui.page.locator("[data-chat-call-id]").getByText("second").waitFor();
  assert.equal(await ui.button(/^(Undo|Restore)/).count(), 0);
  await ui.button("Review Turn 1").click();
  await ui.column.getByText("child.txt").first().waitFor();
  assert.equal(await ui.button(/^(Undo|Keep)/).count(), 0);
});

test("its new turns are recorded in full, and nothing is imported twice", async () => {
  await ui.play(2, "With the plugin", [read("a.txt"), edit("a.txt", "three", "third")]);
  await host.stop();
  await host.start();
  await ui.page.reload();
  await ui.button("Undo Turn 2").click();
  await ui.confirm("Undo");
  assert.equal(project.read("a.txt"), "one\nsecond\nthree\n");
  const turns = JSON.parse(await host.cli(project, "log", "--json"));
  assert.deepEqual(
    turns.map(({ prompt }) => prompt),
    ["Before the plugin", "With the plugin"],
  );
  assert.deepEqual(ui.errors, []);
});

test("a restore does not reach earlier turns that were imported later", async () => {
  await host.play(unopened, "Never opened", [write("late.txt", "l\n")]);
  await host.cli(host.project("other"), "import");
  assert.deepEqual(
    (await host.ask(unopened, "log")).map(({ turn }) => turn),
    [2, 1],
  );
  const { files, obstacles } = await host.ask(unopened, "undo", { scope: { kind: "since", turn: 1 } });
  assert.deepEqual([files.map(({ path }) => path), obstacles], [["late.txt"], []]);
});
