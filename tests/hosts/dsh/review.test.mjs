// One user's afternoon in the real page. Each test goes on from where the one before left off.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { snapshot } from "turnback/conformance";
import { launchBrowser, screenshot } from "../../support/browser.mjs";
import { createHost, eventually, PLUGIN } from "./driver/host.mjs";
import { bash, edit, read, subagent, write } from "./driver/model.mjs";
import { openPage } from "./driver/page.mjs";

const CLIENT = `import { log } from "./log.js";

const TIMEOUT = 3000;

export async function getJson(url) {
  const signal = AbortSignal.timeout(TIMEOUT);
  const response = await fetch(url, { signal });
  if (!response.ok) throw new Error(response.statusText);
  return response.json();
}

export function queryOf(fields) {
  return new URLSearchParams(fields).toString();
}

export function describe(error) {
  log("request failed");
  return error.message;
}
`;
const RETRY = `export async function retry(work, tries = 3) {
  try {
    return await work();
  } catch (error) {
    if (tries === 1) throw error;
    return retry(work, tries - 1);
  }
}
`;
const FETCH = "await fetch(url, { signal })";
const RETRIED = "await retry(() => fetch(url, { signal }))";
const NOTES = "timeout: 3000\r\nowner: web\r\n";

let host, browser, project, ui;

const shot = (name) => screenshot(ui.page, `dsh-${name}`);

before(async () => {
  host = await createHost();
  project = host.project("shop", { "src/client.js": CLIENT, "notes.txt": NOTES, "legacy.js": "var old;\n" });
  await host.add(PLUGIN);
  await host.start();
  await host.api("workspace.create", { path: project.root });
  browser = await launchBrowser();
  ui = await openPage(browser, host);
});

after(async () => {
  if (ui) await shot("last");
  await browser?.close();
  await host?.close();
});

test("three turns get their rows, cards and totals", async () => {
  await ui.play(1, "Retry failed requests", [
    write("src/retry.js", RETRY),
    read("src/client.js"),
    edit("src/client.js", FETCH, RETRIED),
    "Requests are now tried three times.",
  ]);
  await ui.play(2, "Raise the timeout and tidy up", [
    bash(
      `perl -pi -e 's/3000/8000/; s/request failed/gave up/' src/client.js notes.txt && rm legacy.js`,
      "Raise the timeout",
    ),
    bash("ls", "List the files"),
    "The timeout is 8 seconds, and legacy.js is gone.",
  ]);
  await ui.play(3, "Sort the query", [
    read("src/client.js"),
    edit("src/client.js", "URLSearchParams(fields)", "URLSearchParams(Object.entries(fields).sort())"),
    edit("src/client.js", "no such text", "anything"),
    "Fields are sorted by name.",
  ]);

  await ui.card(1).getByText("Edited 2 files").waitFor();
  assert.match(await ui.card(1).innerText(), /\+9 −1[\s\S]*3 steps · \d+s/);
  await ui.card(2).getByText("Edited 3 files").waitFor();
  await ui.card(3).getByText("Edited 1 file").waitFor();
  await ui.page.locator(".turnback-totals", { hasText: "4 files +13 −6" }).waitFor();

  const kinds = await ui.kinds();
  const second = kinds.slice(kinds.indexOf("turn-tail") + 1, kinds.lastIndexOf("turnback-checkpoint"));
  assert.deepEqual(second, [
    "turnback-checkpoint",
    "user",
    "tool-call",
    "turnback-call",
    "tool-call",
    "assistant-step",
    "turnback-turn",
    "turn-tail",
  ]);
  await ui.page.locator("[data-chat-call-id]", { hasText: /not found/ }).waitFor();
  for (const turn of [1, 2, 3]) {
    const branch = ui.button(/branch/i, ui.page.locator(`[data-turn-tail="${turn}"]`));
    assert.ok(await branch.isEnabled(), `Branch of turn ${turn}`);
  }
});

test("the CLI lists the same turns", async () => {
  const turns = JSON.parse(await host.cli(project, "log", "--json"));
  assert.deepEqual(
    turns.map(({ agent, prompt, files }) => [agent, prompt, files.map(({ path }) => path).sort()]),
    [
      ["dsh", "Retry failed requests", ["src/client.js", "src/retry.js"]],
      ["dsh", "Raise the timeout and tidy up", ["legacy.js", "notes.txt", "src/client.js"]],
      ["dsh", "Sort the query", ["src/client.js"]],
    ],
  );
});

test("the sidebar's button opens the session's changes", async () => {
  await ui.button("Changes +13 −6").click();
  await ui.column.getByText("0 / 4 reviewed").waitFor();
  await ui.button(/(collapse|close) sidebar/i).click();
  await ui.page.locator(".turnback-action span").first().waitFor({ state: "detached" });
  await shot("rail");
  await ui.button(/(expand|open) sidebar/i).click();
  await ui.button("Close", ui.column).first().click();
  await ui.column.waitFor({ state: "detached" });
});

test("a call's row opens its diff in place, and its counts open the panel", async () => {
  const row = ui.page.locator("[data-chat-call-id]", { has: ui.button(/^Edit .*client\.js/) }).first();
  await ui.button(/^Edit /, row).click();
  await row.getByText(RETRIED).waitFor();
  await ui.button(/^\+3 −4/, ui.rows("call")).click();
  await ui.column.getByText("timeout: 8000").waitFor();
  await ui.page.setViewportSize({ width: 1400, height: 1440 });
  await ui.page.locator("[data-conversation-scroll]").evaluate((chat) => chat.scrollTo(0, 0));
  await ui.rows("checkpoint").nth(1).hover();
  await shot("light");
});

test("the views follow DSH's theme", async () => {
  const colour = () => ui.card(1).evaluate((card) => getComputedStyle(card).backgroundColor);
  assert.equal(await colour(), "rgb(255, 255, 255)");
  await ui.page.emulateMedia({ colorScheme: "dark" });
  await eventually(async () => (await colour()) === "rgb(21, 21, 23)");
  await shot("dark");
  await ui.page.emulateMedia({ colorScheme: "light" });
  await ui.page.setViewportSize({ width: 1400, height: 1000 });
});

test("one hunk of a shell command is undone", async () => {
  const expected = project.read("src/client.js").replace("gave up", "request failed");
  await ui.button(/^Undo hunk 2/, ui.column).click();
  await ui.page.getByText("Undid changes to 1 file.").waitFor();
  assert.equal(project.read("src/client.js"), expected);
  assert.match(expected, /8000/);
  await ui.button("Close", ui.column).first().click();
  await ui.column.waitFor({ state: "detached" });
});

test("turn 1 is undone, while later turns and a hand edit survive", async () => {
  project.write("src/client.js", `${project.read("src/client.js")}// mine\n`);
  const expected = project.read("src/client.js").replace(RETRIED, FETCH);
  await ui.button("Undo Turn 1").click();
  await ui.confirm("Undo");
  assert.equal(project.read("src/client.js"), expected);
  assert.match(expected, /8000[\s\S]*\.sort\(\)[\s\S]*mine/);
  assert.ok(!existsSync(join(project.root, "src/retry.js")));
});

test("a conflict is shown, and nothing is written", async () => {
  const untouched = project.read("notes.txt");
  project.write("notes.txt", "timeout: 9999\r\nowner: web\r\n");
  const before = snapshot(project.root);
  await ui.button("Undo Turn 2").click();
  await ui.dialog.getByText(/Changed since by you/).waitFor();
  await shot("conflict");
  assert.ok(await ui.button("Undo", ui.dialog).isDisabled());
  await ui.confirm("Cancel");
  assert.deepEqual(snapshot(project.root), before);
  project.write("notes.txt", untouched);
});

test("a checkpoint is restored, and redo takes that back", async () => {
  const before = snapshot(project.root);
  await ui.button("Restore checkpoint", ui.rows("checkpoint").nth(1)).click();
  await ui.confirm("Restore");
  assert.equal(project.read("src/client.js"), `${CLIENT}// mine\n`);
  assert.equal(project.read("notes.txt"), NOTES);
  assert.equal(project.read("legacy.js"), "var old;\n");
  await ui.button("Redo").click();
  await ui.confirm("Redo");
  assert.deepEqual(snapshot(project.root), before);
});

test("the Changes tab shows the session at full width", async () => {
  await ui.page.getByRole("tab", { name: "Changes" }).click();
  const tab = ui.page.locator(".turnback-tab");
  await tab.getByRole("combobox").selectOption({ label: "Whole session" });
  await ui.button("Side by side", tab).click();
  await tab
    .getByText(/Object\.entries/)
    .first()
    .waitFor();
  assert.equal(await ui.column.count(), 0);
  await shot("tab");
  await ui.button("Unified", tab).click();
  await ui.page.getByRole("tab", { name: "Chat" }).click();
});

test("Fork leaves the files alone, and the fork shows the turns it inherits", async () => {
  const before = snapshot(project.root);
  await ui.button("Review Turn 1").click();
  await ui.column.waitFor();
  await ui.button("Fork", ui.rows("checkpoint").nth(1)).click();
  await ui.column.waitFor({ state: "detached" });
  await ui.card(2).waitFor({ state: "detached" });
  await ui.card(1).waitFor();
  assert.deepEqual(snapshot(project.root), before);
  await ui.openSession("Retry failed requests");
  await ui.card(3).waitFor();
});

test("a fork can take the files back with it, unless the user cancels", async () => {
  const forkAndRestore = ui.button("Fork and restore files", ui.rows("checkpoint").nth(2));
  const before = project.read("src/client.js");
  await forkAndRestore.click();
  await ui.confirm("Cancel");
  assert.equal(project.read("src/client.js"), before);

  await forkAndRestore.click();
  await ui.confirm("Restore");
  await ui.card(3).waitFor({ state: "detached" });
  assert.equal(project.read("src/client.js"), `${CLIENT.replace("3000", "8000")}// mine\n`);
  assert.equal((await host.api("session.list", {})).items.filter(({ blank }) => !blank).length, 3);

  await ui.play(3, "Write a changelog", [write("CHANGES.md", "Longer timeout\n")]);
  await ui.card(4).getByText("CHANGES.md").waitFor();
});

test("after a restart, the fork restores its own and its inherited turns", async () => {
  await host.stop();
  await host.start();
  await ui.page.reload();
  await ui.card(4).waitFor();
  await ui.button("Restore checkpoint", ui.rows("checkpoint").nth(1)).click();
  await ui.confirm("Restore");
  assert.deepEqual(Object.keys(snapshot(project.root)).sort(), [
    "legacy.js",
    "notes.txt",
    "src",
    "src/client.js",
  ]);
  assert.equal(project.read("src/client.js"), `${CLIENT}// mine\n`);
  assert.equal(project.read("notes.txt"), NOTES);
});

test("an edit made while a command waits for approval stays the user's", async () => {
  const wider = { sandbox_permissions: "danger-full-access", justification: "To test the wait" };
  const played = ui.play(4, "Ask first", [bash("echo made > made.txt", "Make a file", wider)]);
  await ui.button("Allow once").waitFor();
  project.write("notes.txt", "typed meanwhile\n");
  // Changes within a second of a command's start count as the command's.
  await sleep(1500);
  await ui.button("Allow once").click();
  await played;
  await ui.button("Undo Turn 5").click();
  await ui.confirm("Undo");
  assert.ok(!existsSync(join(project.root, "made.txt")));
  assert.equal(project.read("notes.txt"), "typed meanwhile\n");
});

test("a turn that changed nothing gets a line, and a cancelled one its card", async () => {
  await ui.play(5, "Look around", [read("notes.txt")]);
  await ui
    .rows("turn")
    .getByText(/^Completed · 1 step · \d+s$/)
    .waitFor();
  await ui.send("Take long", [bash("echo half > half.txt; sleep 60")]);
  await eventually(() => existsSync(join(project.root, "half.txt")));
  await ui.button(/^Stop/).click();
  await ui
    .card(7)
    .getByText(/interrupted/)
    .waitFor();
  assert.deepEqual((await ui.kinds()).slice(-3), ["tool-call", "turnback-call", "turnback-turn"]);
});

test("calls in code mode, and those in a subagent's own chat, show their changes", async () => {
  const code = `await tools.write({ file_path: "inner.txt", content: "i" });
    await tools.bash({ command: "echo s > shell.txt", description: "Write" }); return 1;`;
  const coding = await host.listedSession(project, { agentPreset: "code" });
  await host.play(coding, "Run code", [{ tool: "run_code", input: { code, description: "Write" } }]);
  await ui.openSession("Run code");
  await ui.button(/^Write inner\.txt/).waitFor();
  await ui.button("shell.txt", ui.rows("call")).waitFor();

  host.model.script("Help out", [write("child.txt", "c\n")]);
  await host.play(await host.listedSession(project), "Delegate", [subagent("Help out", false)]);
  await ui.openSession("Delegate");
  await ui.card(9).getByText("child.txt").waitFor();
  await ui.button(/1 subagent/).click();
  await ui.page.getByRole("treeitem", { name: /^Help/ }).click();
  await ui.button(/^Write child\.txt/).waitFor();
  assert.equal(await ui.card(9).count(), 0);
});

test("the views follow DSH's language, and the panel opens in a narrow window", async () => {
  const { page, errors, column, openSession } = await openPage(browser, host, {
    locale: "zh-CN",
    viewport: { width: 1100, height: 800 },
  });
  await openSession("Delegate");
  await page.locator(".turnback-totals", { hasText: "个文件" }).click();
  await column.getByRole("button", { name: "关闭" }).click();
  await column.waitFor({ state: "detached" });
  assert.deepEqual(errors, []);
});

test("neither half reported a fault", () => {
  assert.deepEqual(ui.errors, []);
  assert.doesNotMatch(host.output, /turnback:/);
});
