import assert from "node:assert/strict";
import { test } from "node:test";
import { createProject, numbered } from "../../support/review-project.mjs";
import { button, fileIn, fill, openPage, shown } from "./pages.mjs";

test("the search box finds turns by prompt and by path, beyond the first page", async (t) => {
  const project = createProject(t);
  await project.turn("Add the login form", { "web/form.ts": "1\n" });
  await project.turn("Tidy", { "auth/LOGIN.md": "1\n" });
  for (let turn = 0; turn < 20; turn++) await project.turn("Talk", {});
  const page = await openPage(t, (await project.review()).url);
  const search = page.getByLabel("Search prompts and paths");
  await fill(search, "login");
  await shown(page.getByRole("navigation"), "Add the login form");
  assert.deepEqual(await page.locator(".words").allTextContents(), ["Tidy", "Add the login form"]);
  await fill(search, "100% absent");
  await shown(page, "No turn matches.");
});

test("whitespace can be ignored, and a hunk's Undo still takes that hunk", async (t) => {
  const before = numbered(60);
  const indented = before.replace(/^line [1-9]$/gm, "  $&");
  const project = createProject(t, { "a.txt": before });
  await project.turn("Work", { "a.txt": indented.replace("line 50\n", "fifty\n") });
  const page = await openPage(t, (await project.review()).url);
  await shown(page.locator("del"), "line 9");
  await page.keyboard.press("w");
  await page.locator("del", { hasText: "line 9" }).waitFor({ state: "detached" });
  assert.deepEqual(await page.locator("ins, del").allTextContents(), ["line 50", "fifty"]);
  await button(page, "Undo hunk 2, a.txt").click();
  await shown(page, "Undid changes to 1 file.");
  assert.equal(project.read("a.txt"), indented);
});

test("lock files start folded", async (t) => {
  const project = createProject(t);
  await project.turn("Work", { "package-lock.json": '{ "locked": 1 }\n', "z.txt": "mine\n" });
  const page = await openPage(t, (await project.review()).url);
  await shown(page.locator("ins"), "mine");
  assert.equal(await page.locator("ins").count(), 1);
  await fileIn(page, "package-lock.json").getByText("Generated").click();
  await shown(page.locator("ins"), "locked");
});
