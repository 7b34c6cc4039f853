import assert from "node:assert/strict";
import { test } from "node:test";
import { createProject, numbered } from "../../support/review-project.mjs";
import { button, fileIn, openPage, shown } from "./pages.mjs";

const LONG = numbered(100);
const EDITED = LONG.replace("line 5\n", "five\n").replace("line 90\n", "ninety\n");
const dialog = (page) => page.getByRole("dialog");

async function reviewed(t, files, change, options) {
  const project = createProject(t, files);
  await project.turn("Do the work", change);
  const server = await project.review("1");
  return { project, server, page: await openPage(t, server.url, options) };
}

test("undoing a turn previews the writes, changes the real files, and can be redone", async (t) => {
  const { project, page } = await reviewed(t, { "a.txt": "old\n" }, { "a.txt": "new\n", "b.txt": "made\n" });
  await button(page, "Undo Turn 1").click();
  await shown(dialog(page), "2 files will be written");
  await shown(dialog(page), "Will be deleted");
  await shown(dialog(page).locator("ins"), "old");
  await page.keyboard.press("Escape");
  assert.equal(project.read("a.txt"), "new\n");

  await button(page, "Undo Turn 1").click();
  await dialog(page).waitFor();
  await page.keyboard.press("Enter");
  await shown(page, "Undid changes to 2 files.");
  assert.deepEqual([project.read("a.txt"), project.read("b.txt")], ["old\n", undefined]);

  await button(page.getByRole("navigation"), "Redo b.txt").click();
  await button(dialog(page), "Redo").click();
  await shown(page, "Redid changes to 1 file.");
  assert.deepEqual([project.read("a.txt"), project.read("b.txt")], ["old\n", "made\n"]);
});

test("hunks are kept and undone one at a time, around a hand edit", async (t) => {
  const { project, page } = await reviewed(t, { "a.txt": LONG }, { "a.txt": EDITED });
  project.write({ "a.txt": EDITED.replace("line 50\n", "mine\n") });
  await button(page, "Undo hunk 2, a.txt").click();
  await shown(fileIn(page, "a.txt"), "Undone");
  assert.equal(project.read("a.txt"), LONG.replace("line 5\n", "five\n").replace("line 50\n", "mine\n"));
  await button(page, "Keep hunk 1, a.txt").click();
  await shown(fileIn(page, "a.txt"), "Kept");
  await button(page, "All pending").click();
  await shown(page, "Nothing is waiting for review");
});

test("a conflict shows the lines and who changed them, and writes only what is chosen", async (t) => {
  const { project, page } = await reviewed(
    t,
    { "a.txt": "old\n", "b.txt": "1\n" },
    { "a.txt": "new\n", "b.txt": "2\n" },
  );
  project.write({ "a.txt": "mine\n" });
  await button(page, "Undo all").click();
  await shown(dialog(page), "Changed since by you or another program");
  assert.deepEqual(await dialog(page).locator("pre").allTextContents(), ["new\n", "mine\n", "old\n"]);
  assert.ok(await button(dialog(page), "Undo").isDisabled());
  await page.getByLabel("Skip what is in the way").check();
  await button(dialog(page), "Undo").click();
  await shown(page, "Left 1 file alone.");
  assert.deepEqual([project.read("a.txt"), project.read("b.txt")], ["mine\n", "1\n"]);

  await button(fileIn(page, "a.txt"), "Undo a.txt").click();
  await page.getByLabel("Overwrite the later changes").check();
  await shown(dialog(page), "Later changes are overwritten");
  project.write({ "a.txt": "mine, again\n" });
  await button(dialog(page), "Undo").click();
  await shown(dialog(page), "The files changed after the preview");
  assert.equal(project.read("a.txt"), "mine, again\n");
  await page.getByLabel("Overwrite the later changes").check();
  await button(dialog(page), "Undo").click();
  await dialog(page).waitFor({ state: "detached" });
  assert.equal(project.read("a.txt"), "old\n");
});

test("the page follows the agent, restores a checkpoint, and says when the server is gone", async (t) => {
  const project = createProject(t, { "a.txt": "0\n" });
  const server = await project.review();
  const page = await openPage(t, server.url);
  await shown(page, "No turns yet");
  await project.turn("Just talk", {});
  await project.record({ kind: "turnStart", prompt: "First" });
  await project.call({ "a.txt": "1\n" });
  await shown(page, "Agent working");
  await shown(fileIn(page, "a.txt").locator("ins"), "1");
  await project.call({ "a.txt": "2\n" });
  await shown(fileIn(page, "a.txt").locator("ins"), "2");
  await project.record({ kind: "turnEnd" });
  await project.turn("Second", { "b.txt": "b\n" });
  await fileIn(page, "b.txt").waitFor();
  assert.equal(await page.locator(".card").count(), 2);

  await page.getByTitle("as they were before turn 2").click();
  await button(dialog(page), "Restore").click();
  await shown(page, "Restored 2 files.");
  assert.deepEqual([project.read("a.txt"), project.read("b.txt")], ["0\n", undefined]);
  await server.stop();
  await shown(page, "Turnback is not answering");
});

test("what is being read stays in place as files come and go around it", async (t) => {
  const project = createProject(t);
  await project.turn("First", { "m.txt": numbered(300), "z.txt": `last\n${LONG}` });
  const page = await openPage(t, (await project.review()).url);
  await shown(page, "line 1");
  await page.locator(".panel .scroller").evaluate((element) => element.scrollTo(0, 4000));
  const place = async () => (await page.getByText("line 210", { exact: true }).boundingBox()).y;
  const before = await place();
  await project.turn("Second", { "a.txt": LONG });
  await shown(page, "2 of 3");
  assert.ok(Math.abs((await place()) - before) < 3);

  await button(fileIn(page, "m.txt"), "Keep m.txt").click();
  await fileIn(page, "m.txt").waitFor({ state: "detached" });
  const { y } = await page.getByText("last", { exact: true }).boundingBox();
  assert.ok(y > 130 && y < 250, `the next file begins at ${y}`);
});

test("a hunk that opens inside a comment is coloured as one", async (t) => {
  const before = `/**\n${" * if prose\n".repeat(9)} */\nlet a = 1;\n`;
  const { page } = await reviewed(t, { "a.js": before }, { "a.js": before.replace("1", "2") });
  await shown(page.locator(".t-comment"), "if prose");
});

test("an uncertain edit is named, and is undone only once it is ticked", async (t) => {
  const project = createProject(t, { "a.txt": "old\n" });
  await project.record({ kind: "turnStart", prompt: "Go" });
  await project.call({ "a.txt": "new\n" }, { finish: false });
  await project.record({ kind: "turnEnd" });
  const page = await openPage(t, (await project.review()).url);
  await button(page, "Undo Turn 1").click();
  await shown(dialog(page), "never reported its end");
  assert.equal(await page.getByLabel("Include the uncertain changes").isChecked(), false);
  assert.ok(await button(dialog(page), "Undo").isDisabled());
  await page.keyboard.press("Space");
  await button(dialog(page), "Undo").click();
  await shown(page, "Undid changes to 1 file.");
  assert.equal(project.read("a.txt"), "old\n");
});

test("folds open in place, by steps and whole, in both layouts", async (t) => {
  const { page } = await reviewed(t, { "a.txt": LONG }, { "a.txt": EDITED });
  await button(page, "78 unchanged lines").waitFor();
  await button(page, "Show the next 20 lines").click();
  await shown(page, "line 28");
  await button(page, "Side by side").click();
  await page.locator(".split").first().waitFor();
  await button(page, "58 unchanged lines").click();
  await shown(page, "line 29");
  await button(page, "Next change").click();
  await shown(page, "2 of 2");
  await shown(page, "ninety");
});

test("the keyboard alone moves through, marks, keeps and filters files", async (t) => {
  const names = ["docs/c.md", "src/a.ts", "src/b.ts"];
  const { project, page } = await reviewed(
    t,
    {},
    Object.fromEntries(names.map((name) => [name, `${name}\n${LONG}`])),
  );
  const selected = (name) => page.getByRole("treeitem", { name, selected: true }).waitFor();
  await page.getByRole("region", { name: "Changes" }).focus();
  await page.keyboard.press("v");
  await shown(page, "1 / 3 reviewed");
  await selected("a.ts");
  await page.keyboard.press("j");
  await selected("b.ts");
  await page.keyboard.press("a");
  await shown(fileIn(page, "src/b.ts"), "Kept");
  await page.keyboard.press("k");
  await selected("a.ts");
  await page.keyboard.press("u");
  await shown(dialog(page), "Undo the changes to src/a.ts?");
  await page.keyboard.press("Enter");
  await shown(fileIn(page, "src/a.ts"), "Undone");
  assert.equal(project.read("src/a.ts"), undefined);
  await page.keyboard.press("n");
  await selected("b.ts");

  await page.getByLabel("Filter files").pressSequentially("docs");
  await fileIn(page, "src/b.ts").waitFor({ state: "detached" });
  for (const key of ["ArrowDown", "End", "Enter"]) await page.keyboard.press(key);
  await shown(page.locator("ins"), "docs/c.md");
  await page.reload();
  await shown(page, "1 / 3 reviewed");
});

test("a card lists six files, and opens the panel at one far down", async (t) => {
  const files = Array.from({ length: 40 }, (_, index) => [`f${index + 10}.txt`, LONG]);
  const { page } = await reviewed(t, {}, Object.fromEntries(files), {
    width: 390,
    permissions: ["clipboard-read", "clipboard-write"],
  });
  await button(page, "Turns").click();
  await button(page, "34 more").waitFor();
  assert.equal(await page.locator(".card .path").count(), 6);
  await button(page, "34 more").click();
  await page.locator(".card").getByText("f45.txt").click();
  await shown(page, "36 of 40");
  await button(fileIn(page, "f45.txt"), "Copy path").click();
  await shown(page, "Path copied.");
  assert.equal(await page.evaluate(() => navigator.clipboard.readText()), "f45.txt");
  assert.ok((await fileIn(page, "f45.txt").boundingBox()).y < 200);
});

test("a file's history lists the agent's versions and those made by hand", async (t) => {
  const { project, page } = await reviewed(t, { "a.txt": "0\n" }, { "a.txt": "1\n" });
  project.write({ "a.txt": "by hand\n" });
  await project.turn("Again", { "a.txt": "2\n" });
  await button(page, "File history").click();
  await shown(dialog(page).locator("del"), "by hand");
  assert.deepEqual(await dialog(page).locator(".badge").allTextContents(), ["Turn 2", "Outside", "Turn 1"]);
});

test("huge files and lines mount few rows, and their ends can be reached", async (t) => {
  const { page } = await reviewed(
    t,
    {},
    { "long.js": numbered(100_000), "wide.js": `${"a+b;".repeat(250_000)}\n` },
  );
  await shown(page, "line 1");
  assert.ok((await page.locator(".line").count()) < 400);
  await page.getByRole("treeitem", { name: "wide.js" }).click();
  await shown(page, "990,000 more bytes");
  await shown(page, "line 100000");
});
