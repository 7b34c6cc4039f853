import assert from "node:assert/strict";
import { test } from "node:test";
import { createProject, numbered } from "../../support/review-project.mjs";
import { button, fileIn, openPage, shown } from "./pages.mjs";

const MARKUP = '<marquee style="color:red" data-style="x">$&';

test("a large turn is painted before the app runs, which takes the same elements over", async (t) => {
  const project = createProject(t);
  const files = Array.from({ length: 40 }, (_, index) => [`f${index + 10}.txt`, `${MARKUP}\n${numbered(9)}`]);
  await project.turn("Work", Object.fromEntries(files));
  const page = await openPage(t, (await project.review()).url, {
    // The app starts after the first frame.
    before: () => {
      const request = requestAnimationFrame;
      globalThis.requestAnimationFrame = (frame) => {
        globalThis.release = () => {
          globalThis.requestAnimationFrame = request;
          frame();
        };
      };
    },
  });
  const line = await fileIn(page, "f10.txt").locator("ins").first().elementHandle();
  const place = await line.boundingBox();
  assert.equal(await line.textContent(), MARKUP);
  assert.doesNotMatch(await page.locator(".panel").innerText(), /\d+ files|\d+ reviewed|\d of \d|Keep all/);

  await page.evaluate(() => globalThis.release());
  await shown(page.locator(".panel"), "0 / 40 reviewed");
  assert.deepEqual(await line.boundingBox(), place);
  await button(page, "Keep f10.txt").click();
  await shown(page.locator(".panel"), "39 files");
});

test("opened on a turn that is not there, the page says why", async (t) => {
  const project = createProject(t);
  await project.turn("Work", { "a.txt": "new\n" });
  const page = await openPage(t, `${(await project.review()).url}&turn=9`);
  await shown(page, "There is no turn 9.");
  await button(page, "Review Turn 1").click();
  await shown(page.locator("ins"), "new");
});

test("a narrow page opens on the turn that it was given, and a reload stays on the turn chosen", async (t) => {
  const project = createProject(t);
  await project.turn("First", { "a.txt": "one\n" });
  await project.turn("Second", { "b.txt": "two\n" });
  const page = await openPage(t, (await project.review("2")).url, { width: 390 });
  await shown(page.locator("ins"), "two");
  await button(page, "Turns").click();
  await button(page, "Review Turn 1").click();
  await page.reload();
  await shown(page.locator("ins"), "one");
});
