import assert from "node:assert/strict";
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { plainGit } from "../../support/git.mjs";
import { createProject, numbered } from "../../support/review-project.mjs";
import { button, fill, openPage, shown } from "./pages.mjs";

const LONG = numbered(40);
const dialog = (page) => page.getByRole("dialog");

test("a turn is committed alone, and one that builds on another says so", async (t) => {
  const project = createProject(t, { "a.txt": LONG });
  const git = (...args) => String(plainGit(project.root, args).stdout);
  git("init");
  git("config", "user.name", "Test");
  git("config", "user.email", "test@example.com");
  git("config", "commit.gpgsign", "false");
  git("add", ".");
  git("commit", "-m", "Start");
  await project.turn("Spell out five", { "a.txt": (text) => text.replace("line 5\n", "five\n") });
  await project.turn("Spell out thirty", { "a.txt": (text) => text.replace("line 30\n", "thirty\n") });
  await project.turn("Shout", { "a.txt": (text) => text.replace("five", "FIVE") });
  const page = await openPage(t, (await project.review("3")).url);
  await button(page, "Commit…").click();
  await shown(dialog(page), "a.txt builds on turn 1");
  assert.ok(await button(dialog(page), "Commit").isDisabled());
  await page.keyboard.press("Escape");

  await button(page, "Review Turn 2").click();
  await button(page, "Commit…").click();
  assert.match(await page.getByLabel("Commit message").inputValue(), /Spell out thirty/);
  await fill(page.getByLabel("Commit message"), "Thirty");
  const hook = join(project.root, ".git/hooks/pre-commit");
  writeFileSync(hook, "#!/bin/sh\necho Lint failed\nexit 1\n", { mode: 0o755 });
  await button(dialog(page), "Commit").click();
  await shown(dialog(page), "Lint failed");
  rmSync(hook);
  await button(dialog(page), "Commit").click();
  await shown(page, "Committed as");
  assert.equal(git("log", "-1", "--format=%s"), "Thirty\n");
  assert.equal(git("show", "HEAD:a.txt"), LONG.replace("line 30\n", "thirty\n"));
});

test("a named checkpoint puts back hand edits too, and its notice redoes that", async (t) => {
  const project = createProject(t, { "a.txt": "0\n" });
  await project.turn("First", { "a.txt": "1\n" });
  const page = await openPage(t, (await project.review()).url);
  await button(page, "Checkpoints").click();
  await fill(page.getByLabel("Name for the files"), "before lunch");
  await page.keyboard.press("Enter");
  await button(page, "Restore before lunch").waitFor();
  await project.turn("Second", { "a.txt": "2\n" });
  project.write({ "mine.txt": "mine\n" });
  await button(page, "Restore before lunch").click();
  await shown(dialog(page), "The snapshot is from");
  await button(dialog(page), "Restore").click();
  await shown(page, "Restored 2 files.");
  assert.deepEqual([project.read("a.txt"), project.read("mine.txt")], ["1\n", undefined]);
  await button(page.getByRole("status"), "Redo").click();
  await button(dialog(page), "Redo").click();
  await shown(page, "Redid changes to 2 files.");
  assert.deepEqual([project.read("a.txt"), project.read("mine.txt")], ["2\n", "mine\n"]);
});
