// Hosts that cannot be installed here, played by a plugin in the pinned one. This shows that the branches
// for them run, not that a later release behaves as its declarations say.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { fileURLToPath } from "node:url";
import { launchBrowser } from "../../support/browser.mjs";
import { plainGit } from "../../support/git.mjs";
import { createHost, eventually, PLUGIN } from "./driver/host.mjs";
import { REFUSAL, write } from "./driver/model.mjs";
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

async function ask(session, method, request = {}) {
  const body = JSON.stringify([{ session, method, request }]);
  const [answer] = await (await fetch(`${host.url}/api/turnback/requests`, { method: "POST", body })).json();
  assert.equal(answer.error, undefined);
  return answer.value;
}

const turnsOf = (session, count) =>
  eventually(async () => {
    const turns = await ask(session, "log");
    return (
      turns[count - 1]?.endedAt &&
      turns.map(({ prompt, files }) => [prompt, ...files.map(({ path }) => path)])
    );
  });

test("a fork that names no parent inherits its turns, and a restore reaches across it", async () => {
  const project = host.project("forked");
  const parent = await host.session(project);
  const { seq: atSeq } = await host.play(parent, "Begin", [write("first.txt", "1\n")]);
  await host.play(await host.session(project), "Unrelated", [write("unrelated.txt", "u\n")]);
  const { sessionId: fork } = await host.api("session.fork", { sessionId: parent, atSeq });
  await host.play(fork, "Go on", [write("forked.txt", "f\n")]);
  assert.deepEqual(
    (await ask(fork, "open")).lineage.map(({ id }) => id),
    [fork, parent],
  );
  assert.match(host.output, /gave the later sessionPersistence/);
  assert.equal((await turnsOf(fork, 3)).length, 3);
  const { files } = await ask(parent, "undo", { scope: { kind: "since", turn: 1 } });
  assert.deepEqual(files.map(({ path }) => path).sort(), ["first.txt", "forked.txt"]);
});

test("a session that moves is followed, within its project and out of it", async () => {
  const project = host.project("moving", { "app/keep.txt": "" });
  plainGit(project.root, ["init"]);
  const session = await host.session(project);
  await host.command(session, "/permission danger-full-access");
  await host.command(session, `/move ${join(project.root, "app")}`);
  await host.play(session, "Write below", [write("a.txt", "a\n")]);
  assert.deepEqual(await turnsOf(session, 1), [["Write below", "app/a.txt"]]);

  const other = host.project("moved-to");
  const moveAndWrite = () => host.command(session, `/move ${other.root}`).then(() => write("c.txt", "c\n"));
  await host.play(session, "Write in both", [write("b.txt", "b\n"), moveAndWrite]);
  assert.deepEqual(await turnsOf(session, 1), [["Write in both", "c.txt"]]);
  const [, first] = JSON.parse(await host.cli(project, "log", "--json"));
  assert.deepEqual([first.files.map(({ path }) => path), !!first.endedAt], [["app/b.txt"], true]);
});

test("a retry, which has no message of the user's, is a turn", async () => {
  const project = host.project("retried");
  const session = await host.session(project);
  const answers = [REFUSAL, write("a.txt", "a\n")];
  await host.play(session, "Fail once", [() => answers.shift()]);
  await host.command(session, "/retry");
  await eventually(() => existsSync(join(project.root, "a.txt")));
  assert.deepEqual(await turnsOf(session, 2), [["Fail once"], ["Retry", "a.txt"]]);
});

test("a file is opened in the way that the chat's rows are given", async () => {
  const project = host.project("opened");
  const { ui } = await playIn(project, "Write to open");
  await ui.page.route("**/api/host.openPath", (route) => route.abort());
  await ui.button("Review Turn 1").click();
  const [request] = await Promise.all([
    ui.page.waitForRequest("**/api/host.openPath"),
    ui.button("Open in editor").click(),
  ]);
  assert.equal(request.postDataJSON().payload.path, join(project.root, "a.txt"));
});
