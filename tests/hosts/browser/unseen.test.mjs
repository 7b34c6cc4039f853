import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { plainGit } from "../../support/git.mjs";
import { createProject } from "../../support/review-project.mjs";
import { button, fileIn, openPage, shown } from "./pages.mjs";

function repository(t, files) {
  const project = createProject(t, files);
  const git = (...args) =>
    plainGit(project.root, ["-c", "user.name=T", "-c", "user.email=t@example.com", ...args]);
  git("init", "-b", "main");
  git("add", ".");
  git("commit", "-m", "Start");
  return { project, git };
}

test("what no undo brings back is named on the card and in the undo's answer", async (t) => {
  const { project, git } = repository(t, {
    ".gitignore": "node_modules/\n",
    "a.txt": "0\n",
    "node_modules/x/index.js": "x\n",
  });
  git("branch", "spare");
  await project.turn("Clean up", () => {
    project.write({ "a.txt": "1\n" });
    rmSync(join(project.root, "node_modules"), { recursive: true });
    git("branch", "-D", "spare");
  });
  const page = await openPage(t, (await project.review()).url);
  await shown(page.locator(".card"), "Removed node_modules");
  await shown(page.locator(".card"), "Deleted the branch spare.");
  await button(page, "Undo Turn 1").click();
  await shown(page.getByRole("dialog").locator("code"), /^git branch spare/);
  await button(page.getByRole("dialog"), "Undo").click();
  await shown(page, "Undid changes to 1 file. 2 other things that it did cannot be undone here.");
});

test("ignored files are folded apart, uncounted, and come back", async (t) => {
  const { project } = repository(t, { ".gitignore": "data/\n", "z.txt": "0\n", "data/rows.csv": "1,2\n" });
  await project.workspace.capture();
  await project.turn("Clean up", { "z.txt": "1\n", "data/rows.csv": undefined });
  const page = await openPage(t, (await project.review("1")).url);
  const card = page.locator(".card");
  await shown(card, "Edited 1 file");
  await shown(page, "0 / 1 reviewed");
  assert.deepEqual(await card.locator(".name").allTextContents(), ["z.txt"]);
  await button(card, "1 ignored file").click();
  await card.getByText("rows.csv").click();
  await shown(fileIn(page, "data/rows.csv").locator("del"), "1,2");
  await shown(page, "0 / 1 reviewed");
  await button(card, "Undo data/rows.csv").click();
  await button(page.getByRole("dialog"), "Undo").click();
  await shown(page, "Undid changes to 1 file.");
  assert.equal(project.read("data/rows.csv"), "1,2\n");
});

test("a checkout's files are one folded line around the agent's own fix", async (t) => {
  const { project, git } = repository(t, { "z.txt": "0\n" });
  git("checkout", "-b", "other");
  project.write(Object.fromEntries(Array.from({ length: 9 }, (_, index) => [`f${index}`, `${index}\n`])));
  git("add", ".");
  git("commit", "-m", "More");
  git("checkout", "main");
  await project.record({ kind: "turnStart", prompt: "Fix it there" });
  await project.call(() => git("checkout", "other"));
  await project.call({ "z.txt": "1\n" }, { tool: "Edit" });
  await project.record({ kind: "turnEnd" });
  const page = await openPage(t, (await project.review("1")).url);
  await button(page, "9 files from a checkout, pull or merge").waitFor();
  assert.deepEqual(await page.locator(".card .name").allTextContents(), ["z.txt"]);
  assert.deepEqual(await page.locator(".panel ins").allTextContents(), ["1"]);
});
