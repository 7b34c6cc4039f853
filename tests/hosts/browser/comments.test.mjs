import assert from "node:assert/strict";
import { test } from "node:test";
import { createProject, numbered } from "../../support/review-project.mjs";
import { button, fileIn, fill, openPage, shown } from "./pages.mjs";

const LONG = numbered(30);
const EDITED = LONG.replace("line 5\n", "five\nfive and a half\n").replace("line 25\n", "");
const numberOf = (page, text) =>
  page
    .locator(".line", { hasText: new RegExp(`^${text}$`) })
    .locator(".number")
    .last();

async function reviewed(t, options) {
  const project = createProject(t, { "a.txt": LONG });
  await project.turn("Work", { "a.txt": EDITED });
  const page = await openPage(t, (await project.review()).url, options);
  await shown(page, "five and a half");
  return { project, page };
}

async function write(page, text) {
  await fill(page.getByLabel("Comment", { exact: true }), text);
  await page.keyboard.press("Control+Enter");
  await shown(page.getByRole("note").locator("p"), text);
}

test("a comment on a range reaches the agent once, and follows its lines", async (t) => {
  const { project, page } = await reviewed(t);
  await numberOf(page, "five").click();
  await numberOf(page, "five and a half").click({ modifiers: ["Shift"] });
  await write(page, "Use <b>digits</b>");
  const comment = fileIn(page, "a.txt").getByRole("note");
  await shown(comment, "Lines 5–6");
  await shown(comment, "Not sent yet");

  const { note } = await project.record({ kind: "turnStart", prompt: "Go on" });
  assert.match(note, /five and a half[\s\S]*Use <b>digits<\/b>/);
  await shown(comment, /^Sent$/);
  await project.call({ "a.txt": `top\n${EDITED.replace("five\n", "5\n")}` });
  await project.record({ kind: "turnEnd" });
  await shown(comment, "Lines 6–7");
  await shown(comment, "Changed by turn 2");
});

test("a comment is started by key, on removed lines too, then edited and deleted", async (t) => {
  const { project, page } = await reviewed(t);
  await page.keyboard.press("j");
  await page.keyboard.press("c");
  await page.getByLabel("Comment", { exact: true }).pressSequentially("a u x y");
  await project.turn("Meanwhile", { "0.txt": "0\n" });
  await page.getByRole("treeitem", { name: "0.txt" }).waitFor();
  await button(page, "Save comment").click();
  await shown(page.locator(".line:has(del) + .comment"), "a u x y");
  assert.equal(project.read("a.txt"), EDITED);

  await button(page, "Edit comment").click();
  await write(page, "Why did this go?");
  await button(page, "1 comment").click();
  await shown(page.getByRole("dialog"), "line 25");
  await button(page.getByRole("dialog"), "Delete comment").click();
  await shown(page.getByRole("dialog"), "0 comments");
});

test("one click copies the unsent comments, or shows them where the clipboard is denied", async (t) => {
  const { page } = await reviewed(t, { permissions: ["clipboard-read", "clipboard-write"] });
  await numberOf(page, "five").click();
  await write(page, "First");
  await button(page, "Copy 1 unsent comment for the agent").click();
  await shown(page, "Copied.");
  assert.match(await page.evaluate(() => navigator.clipboard.readText()), /a\.txt[\s\S]*five[\s\S]*First/);

  await page.evaluate(() => {
    navigator.clipboard.writeText = () => Promise.reject(new Error("Denied"));
  });
  await numberOf(page, "line 6").click();
  await write(page, "Second");
  await button(page, "Copy 1 unsent comment for the agent").click();
  const text = await page.getByRole("dialog").getByRole("textbox").inputValue();
  assert.deepEqual([text.includes("First"), text.includes("Second")], [false, true]);
});

test("the reason for an undo reaches the agent", async (t) => {
  const { project, page } = await reviewed(t);
  await button(page, "Undo Turn 1").click();
  await fill(page.getByLabel("Tell the agent why"), "Too clever");
  await page.keyboard.press("Enter");
  await shown(page, "Undid changes to 1 file.");
  assert.match((await project.record({ kind: "turnStart", prompt: "Again" })).note, /Too clever/);
});
