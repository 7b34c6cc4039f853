import assert from "node:assert/strict";
import { test } from "node:test";
import { createProject, numbered } from "../../support/review-project.mjs";
import { button, chromiumOnly, fileIn, openPage, shown } from "./pages.mjs";

test(
  "the top of a large turn is shown before the rest of it is diffed",
  chromiumOnly("read a request's body"),
  async (t) => {
    const project = createProject(t);
    const files = Array.from({ length: 40 }, (_, index) => [`f${index + 10}.txt`, numbered(9)]);
    await project.turn("Work", Object.fromEntries(files));
    const page = await openPage(t, (await project.review()).url);
    let release;
    const released = new Promise((resolve) => (release = resolve));
    await page.route("**/api/changes", async (route) => {
      if (!route.request().postDataJSON().first) await released;
      await route.continue().catch(() => {});
    });
    await page.reload();
    const line = fileIn(page, "f10.txt").locator("ins").first();
    const place = await line.boundingBox();
    assert.doesNotMatch(await page.locator(".panel").innerText(), /\d+ files|\d+ reviewed|\d of \d|Keep all/);

    release();
    await shown(page.locator(".panel"), "0 / 40 reviewed");
    assert.deepEqual(await line.boundingBox(), place);
    await button(page, "Keep f10.txt").click();
    await shown(page.locator(".panel"), "39 files");
  },
);

test("opened on a turn that is not there, the page says why", async (t) => {
  const project = createProject(t);
  await project.turn("Work", { "a.txt": "new\n" });
  const page = await openPage(t, `${(await project.review()).url}&turn=9`);
  await shown(page, "There is no turn 9.");
  await button(page, "Review Turn 1").click();
  await shown(page.locator("ins"), "new");
});

test("a narrow page opens on the turn that it was given, and a reload stays on the scope chosen", async (t) => {
  const project = createProject(t);
  await project.turn("First", { "a.txt": "one\n" });
  await project.turn("Second", { "b.txt": "two\n" });
  const page = await openPage(t, (await project.review("2")).url, { width: 390 });
  await shown(page.locator("ins"), "two");
  await button(page, "Turns").click();
  await button(page, "Review Turn 1").click();
  await page.reload();
  await shown(page.locator("ins"), "one");

  await page.getByLabel("Changes to show").selectOption("Whole session");
  await page.reload();
  await shown(page.locator("ins"), "two");
  assert.equal(await page.locator("option:checked").textContent(), "Whole session");
});
