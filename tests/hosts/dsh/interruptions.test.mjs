// Turns that do not end as they should.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { launchBrowser, screenshot } from "../../support/browser.mjs";
import { createHost, eventually, PLUGIN } from "./driver/host.mjs";
import { bash, REFUSAL, read, write } from "./driver/model.mjs";
import { openPage } from "./driver/page.mjs";

let host, browser;
before(async () => {
  host = await createHost();
  await host.add(PLUGIN);
  await host.start();
  browser = await launchBrowser();
});
after(async () => {
  await browser?.close();
  await host?.close();
});

async function show(t, title) {
  const ui = await openPage(browser, host);
  t.after(() => screenshot(ui.page, `dsh-${title.replaceAll(" ", "-")}`).then(() => ui.page.close()));
  // A session that was cut short may be listed under its folder's name, so the two are named alike.
  await ui.page.getByRole("treeitem", { name: title }).nth(1).click();
  return ui;
}

for (const signal of ["SIGINT", "SIGKILL"]) {
  test(`after ${signal} during a command, its card is interrupted and has none of the edits since`, async (t) => {
    const text = `Outlast ${signal}`;
    const project = host.project(text, { "mine.txt": "old\n" });
    const sessionId = await host.listedSession(project);
    host.model.script(text, [bash("echo half > half.txt; sleep 60")]);
    await host.api("session.prompt", { sessionId, mode: "queue", content: [{ type: "text", text }] });
    await eventually(() => existsSync(join(project.root, "half.txt")));
    await host.stop(signal);
    // A command may take a moment to die.
    await sleep(1500);
    project.write("mine.txt", "new\n");
    await host.start();

    const [turn] = await host.ask(sessionId, "log");
    assert.deepEqual(
      [turn.interrupted, turn.files.map(({ path, uncertain }) => [path, uncertain])],
      [true, [["half.txt", false]]],
    );
    const ui = await show(t, text);
    await ui
      .card(1)
      .getByText(/interrupted/)
      .waitFor();
    await ui.button("Undo Turn 1").click();
    await ui.confirm("Undo");
    assert.deepEqual(
      [existsSync(join(project.root, "half.txt")), project.read("mine.txt")],
      [false, "new\n"],
    );
  });
}

test("a turn that is stopped before the model answers gets its card, and a failed one says so", async (t) => {
  const project = host.project("Say hello", { "a.txt": "a\n" });
  await host.play(await host.listedSession(project), "Say hello", []);
  const ui = await show(t, "Say hello");
  await new Promise((asked) => {
    const never = () => new Promise(() => asked());
    void ui.send("Write and think", [write("b.txt", "b\n"), never]);
  });
  await ui.button(/^Stop/).click();
  await ui
    .card(2)
    .getByText(/interrupted/)
    .waitFor();

  await ui.send("Look and fail", [read("a.txt"), REFUSAL]);
  await ui
    .rows("turn")
    .getByText(/^Failed · 1 step/)
    .waitFor();
  await ui.send("Write and fail", [write("c.txt", "c\n"), REFUSAL]);
  await ui.card(4).getByText("c.txt").waitFor();
  await ui.page.reload();
  await ui.button("Undo Turn 2").click();
  await ui.confirm("Undo");
  assert.ok(!existsSync(join(project.root, "b.txt")));
  assert.deepEqual(ui.errors, []);
});
