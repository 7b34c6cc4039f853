/** The page says what an action will do and has done, and no more. */
import assert from "node:assert/strict";
import { test } from "node:test";
import { createProject, numbered } from "../../support/review-project.mjs";
import { button, chromiumOnly, fileIn, openPage, shown } from "./pages.mjs";

const LONG = numbered(100);
const edited = (...lines) => lines.reduce((text, n) => text.replace(`line ${n}\n`, `edited ${n}\n`), LONG);
const dialog = (page) => page.getByRole("dialog");

async function reviewed(t, files, change, options) {
  const project = createProject(t, files);
  await project.turn("Work", change);
  const server = await project.review("1");
  return { project, server, page: await openPage(t, server.url, options) };
}

test("a file's Undo spares a kept hunk, and says so when it is asked to take it", async (t) => {
  const { project, page } = await reviewed(t, { "a.txt": LONG }, { "a.txt": edited(5, 50, 90) });
  await button(page, "Keep hunk 1, a.txt").click();
  await shown(fileIn(page, "a.txt"), "Kept");
  await page.keyboard.press("u");
  await shown(dialog(page), "What you kept in a.txt stays.");
  assert.equal(await page.getByLabel("Also undo what was kept").isChecked(), false);
  await page.keyboard.press("Enter");
  await shown(page, /^Undid changes to 1 file\.$/);
  assert.equal(project.read("a.txt"), edited(5));

  await button(page, "Undo Turn 1").click();
  await shown(dialog(page), "This also undoes what you kept in a.txt.");
  await button(dialog(page), "Undo").click();
  await button(page, "Redo Turn 1").waitFor();
  assert.equal(project.read("a.txt"), LONG);
});

test("a restore names the other sessions' turns that stay, and can take them too", async (t) => {
  const { project, page } = await reviewed(t, {}, { "a.txt": "a\n" });
  await project.as("codex", "other-12345678").turn("Elsewhere", { "b.txt": "b\n" });
  await project.turn("Again", { "c.txt": "c\n" });
  await button(page, "Review Turn 3").waitFor();
  assert.deepEqual(await page.locator(".session").allTextContents(), [
    "claude-code · session s1",
    "codex · session 12345678",
    "claude-code · session s1",
  ]);
  await page.getByTitle("as they were before turn 1").click();
  await shown(dialog(page), "The later work of other sessions stays: turn 2 (codex, 12345678).");
  await shown(dialog(page), "2 files will be written");
  await page.getByLabel("Also undo the later turns of other sessions").check();
  await shown(dialog(page), "3 files will be written");
  await button(dialog(page), "Restore").click();
  await shown(page, "Restored 3 files.");
  assert.equal(project.read("b.txt"), undefined);
});

test("a folder that holds other files needs no attention", async (t) => {
  const moved = { "old/a.txt": undefined, "new/a.txt": LONG };
  const { project, page } = await reviewed(t, { "old/a.txt": LONG }, moved);
  project.write({ "new/mine.txt": "mine\n" });
  await button(page, "Undo Turn 1").click();
  await shown(dialog(page), "will be written");
  assert.doesNotMatch(await dialog(page).innerText(), /attention/);
  await button(dialog(page), "Undo").click();
  await shown(page, /^Undid changes to 2 files\.$/);
  assert.equal(project.read("new/mine.txt"), "mine\n");
});

test("totals leave out undone lines, and count the files that the reviewed count does", async (t) => {
  const project = createProject(t, { "a.txt": LONG, "b.txt": "1\n" });
  await project.record({ kind: "turnStart", prompt: "Work" });
  await project.call({ "a.txt": edited(5, 50), "b.txt": "2\n" });
  project.write({ "mine.txt": "mine\n" });
  await project.call({ "c.txt": "c\n" });
  await project.record({ kind: "turnEnd" });
  const page = await openPage(t, (await project.review("1")).url);
  const summary = page.locator(".summary");
  await shown(summary, "3 files");
  await shown(page, "0 / 3 reviewed");
  await shown(summary, "+4 −3");
  await button(page, "Undo hunk 1, a.txt").click();
  await shown(summary, "+3 −2");
  await project.workspace.review.undo({ scope: { kind: "turn", turn: 1 }, path: "b.txt" });
  await shown(summary, "1 undone");
  await shown(summary, "+2 −1");
});

test("an added final newline is shown as a diff", async (t) => {
  const { page } = await reviewed(t, { "a.txt": "one\ntwo" }, { "a.txt": "one\ntwo\n" });
  await shown(page.locator("del"), "No newline at end of file");
  await shown(page.locator("ins"), "two");
});

test("a diff whose request failed is fetched again", async (t) => {
  const { project, page } = await reviewed(t, {}, { "a.txt": "first\n" });
  await shown(page.locator("ins"), "first");
  await project.turn("More", { "b.txt": "second\n" });
  await page.route("**/api/rows", (route) => route.abort());
  await button(page, "Review Turn 2").click();
  await shown(fileIn(page, "b.txt"), "Turnback is not answering");
  assert.doesNotMatch(await page.locator(".panel").innerText(), /Failed to fetch/);
  await page.unroute("**/api/rows");
  await shown(page.locator("ins"), "second");
});

test("an undo whose reply was lost is reported as done", chromiumOnly("read a request's body"), async (t) => {
  const { project, page } = await reviewed(t, { "a.txt": "old\n" }, { "a.txt": "new\n" });
  await button(page, "Undo Turn 1").click();
  await dialog(page).waitFor();
  await page.route("**/api/history", (route) => route.abort());
  await page.route("**/api/undo", (route) => route.fetch().then(() => route.abort()), { times: 1 });
  await button(dialog(page), "Undo").click();
  await shown(dialog(page), "Turnback is not answering");
  assert.equal(project.read("a.txt"), "old\n");
  await page.unroute("**/api/history");
  await button(dialog(page), "Undo").click();
  await shown(page, "Undid changes to 1 file.");
});

test("an address that cannot work says so, and promises no retry", async (t) => {
  const { server, page } = await reviewed(t, {}, { "a.txt": "a\n" });
  const stale = await openPage(t, server.url.replace("token=", "token=x"));
  await shown(stale.locator(".panel"), "This address is out of date");
  await shown(page.locator("ins"), "a");
  await server.stop();
  await shown(page.locator(".panel"), "run it again and open its new address");
  for (const it of [stale, page])
    assert.doesNotMatch(await it.locator("main").innerText(), /Trying again|fetch/);
});

test("the Chinese page words its errors in Chinese", async (t) => {
  const { server, page } = await reviewed(t, {}, { "a.txt": "a\n" }, { locale: "zh-CN" });
  const open = (url) => openPage(t, url, { locale: "zh-CN" });
  await shown(
    await open(server.url.replace("turn=1", "turn=9")),
    /^历史记录中没有所请求的内容，或请求有误。$/,
  );
  await shown(await open(server.url.replace("token=", "token=x")), /^此地址已失效/);
  await button(page, "在编辑器中打开").click();
  await shown(page.getByRole("status"), /^无法打开编辑器/);
});
