// Hosts that cannot be installed here, played by a plugin in the pinned one. This shows that the branches
// for them run, not that a later release behaves as its declarations say.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { fileURLToPath } from "node:url";
import { launchBrowser } from "../../support/browser.mjs";
import { createHost, PLUGIN } from "./driver/host.mjs";
import { write } from "./driver/model.mjs";
import { openPage } from "./driver/page.mjs";

let host, browser;
before(async () => {
  host = await createHost();
  await host.add(fileURLToPath(new URL("stand-in", import.meta.url)), PLUGIN);
  await host.start();
  browser = await launchBrowser();
});
after(async () => {
  await browser?.close();
  await host?.close();
});

async function playIn(project, prompt) {
  const sessionId = await host.listedSession(project);
  await host.play(sessionId, prompt, [write("a.txt", "one\ntwo\n")]);
  const ui = await openPage(browser, host);
  await ui.openSession(prompt);
  return { ui, sessionId };
}

test("with fetch routes, session rows and a right sidebar, those are used", async () => {
  const { ui, sessionId } = await playIn(host.project("near"), "Work here");
  assert.ok(!(await host.post("turnback", "requests", [])).ok);
  await ui.page.locator(`[data-row="${sessionId}"]`, { hasText: "+2 −0" }).waitFor();
  await ui.button("Review Turn 1").click();
  await ui.page.locator("aside").getByText("two").waitFor();
  assert.equal(await ui.column.count(), 0);
  assert.deepEqual(ui.errors, []);
});

test("where the files are not local, the page says so and offers no undo", async () => {
  host.project("far-away");
  const { ui } = await playIn(host.project("remote"), "Work elsewhere");
  await ui.page.getByText("Turnback is off").waitFor();
  await ui.page.locator("[data-chat-call-id]", { hasText: "Write" }).waitFor();
  assert.equal(await ui.page.locator("turnback-view").count(), 0);
  await ui.page.getByRole("tab", { name: "Changes" }).click();
  await ui.page.getByText(/not on the machine that runs DSH/).waitFor();
  assert.deepEqual(ui.errors, []);
});
