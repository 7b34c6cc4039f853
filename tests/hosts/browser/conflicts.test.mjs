import assert from "node:assert/strict";
import { test } from "node:test";
import { createProject, numbered } from "../../support/review-project.mjs";
import { button, fill, openPage, shown } from "./pages.mjs";

const LONG = numbered(60);
const withLines = (lines) =>
  Object.entries(lines).reduce((text, [n, line]) => text.replace(`line ${n}\n`, `${line}\n`), LONG);
const dialog = (page) => page.getByRole("dialog");
const sides = (page) => dialog(page).locator("figure pre").allTextContents();

async function undoingTurn1(t, files, first, later) {
  const project = createProject(t, files);
  await project.turn("Tune the limits", first);
  await project.turn("Build on it", later);
  const page = await openPage(t, (await project.review()).url);
  return { project, page, begin: () => button(page, "Undo Turn 1").click() };
}

test("conflicts are settled one at a time, each with its three sides and their authors", async (t) => {
  const first = { 5: "first", 20: "timeout = 30000", 35: "third", 50: "fourth" };
  const later = { ...first, 5: "FIRST", 20: "timeout_ms = 30000", 35: "THIRD" };
  const start = withLines({ 20: "timeout = 10" });
  const { project, page, begin } = await undoingTurn1(
    t,
    { "a.txt": start },
    { "a.txt": withLines(first) },
    { "a.txt": withLines(later) },
  );
  project.write({ "a.txt": withLines({ ...later, 50: "mine" }) });
  await begin();
  await shown(dialog(page), "Conflict 1 of 4");
  await shown(dialog(page), "Tune the limits");
  await shown(dialog(page), "Turn 1 wrote");
  await shown(dialog(page), "Now, by turn 2");
  assert.deepEqual(await sides(page), ["first\n", "FIRST\n", "line 5\n"]);
  await button(page, "Keep what is there").click();

  await shown(dialog(page), "Conflict 2 of 4");
  assert.equal((await sides(page))[3], "timeout_ms = 10\n");
  await button(page, "Take the suggestion").click();
  await shown(dialog(page), "Conflict 3 of 4");
  await button(page, "Take the undo").click();
  await shown(dialog(page), "Now, by you or another program");
  assert.ok(await button(dialog(page), "Undo").isDisabled());
  await button(page, "Edit").click();
  await fill(page.getByLabel("Your version of these lines"), "typed\n");
  await button(page, "Use this text").click();
  await shown(dialog(page), "4 settled");
  await button(dialog(page), "Undo").click({ trial: true });

  // What was decided for lines that have changed again no longer holds; the rest does.
  project.write({ "a.txt": withLines({ ...later, 50: "mine", 35: "mine too" }) });
  await button(dialog(page), "Undo").click();
  await shown(dialog(page), "The files changed after the preview");
  await shown(dialog(page), "mine too");
  await button(page, "Keep what is there").click();
  await button(dialog(page), "Undo").click();
  await shown(page, "Undid changes to 1 file.");
  assert.equal(
    project.read("a.txt"),
    withLines({ 5: "FIRST", 20: "timeout_ms = 10", 35: "mine too", 50: "typed" }),
  );
});

test("a conflict on a new file shows its lines, and the later ones can go with it", async (t) => {
  const { project, page, begin } = await undoingTurn1(
    t,
    {},
    { "a.txt": "made\n" },
    { "a.txt": "made\nadded\n", "b.txt": "b\n" },
  );
  await begin();
  await shown(dialog(page).locator("figure.current"), "added");
  await shown(dialog(page), "Also undo the later lines that depend on it Removes lines by turn 2.");
  await page.getByLabel("Also undo the later lines").check();
  await button(dialog(page), "Undo").click();
  await shown(page, "Undid changes to 1 file.");
  assert.deepEqual([project.read("a.txt"), project.read("b.txt")], [undefined, "b\n"]);
});

test("markers are written, settled in the file, and the turn is then undone", async (t) => {
  const { project, page, begin } = await undoingTurn1(
    t,
    { "a.txt": "old\n" },
    { "a.txt": "new\n" },
    { "a.txt": "newer\n" },
  );
  await begin();
  await page.getByLabel("Overwrite the later changes").check();
  await shown(dialog(page), "Later changes are overwritten");
  await page.getByLabel("Write conflict markers").check();
  await shown(dialog(page), "Gets conflict markers");
  assert.equal(await page.getByLabel("Overwrite the later changes").isChecked(), false);
  await button(dialog(page), "Undo").click();
  await shown(page, "Wrote conflict markers in 1 file.");
  assert.match(project.read("a.txt"), /^<{7}/);

  project.write({ "a.txt": "settled\n" });
  await begin();
  await page.getByLabel("I have settled the conflicts").check();
  await button(dialog(page), "Undo").click();
  await button(page, "Redo Turn 1").waitFor();
  assert.equal(project.read("a.txt"), "settled\n");
});

test("a binary file's conflict is settled whole", async (t) => {
  const { project, page, begin } = await undoingTurn1(
    t,
    { "a.bin": "\0a" },
    { "a.bin": "\0b" },
    { "a.bin": "\0c" },
  );
  await begin();
  await shown(dialog(page), "the choice is for the whole file");
  await button(page, "Take the undo").click();
  await button(dialog(page), "Undo").click();
  await shown(page, "Undid changes to 1 file.");
  assert.equal(project.read("a.bin"), "\0a");
});

test("an undo that may break later code says so, and goes ahead", async (t) => {
  const made = { "lib.js": "export function rotate() {}\n" };
  const { page, begin } = await undoingTurn1(t, { "lib.js": "" }, made, { "app.js": "rotate();\n" });
  await begin();
  await shown(dialog(page), "Code by turn 2 in app.js uses rotate, which this removes.");
  assert.ok(await button(dialog(page), "Undo").isEnabled());
});
