import assert from "node:assert/strict";
import { test } from "node:test";
import { createProject } from "../../support/review-project.mjs";
import { button, openPage, shown } from "./pages.mjs";

const MARKUP = "</script><!--<script>globalThis.ran = 1</script><marquee>$& &amp;</marquee>";
const NAME = process.platform === "win32" ? "&amp;.html" : "<marquee onclick=ran=1>&amp;.html";
const PICTURE = `<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9" onload="top.ran = 1"/>\n`;

for (const way of ["review", "export"]) {
  test(`markup in a prompt, a path and a file stays text in ${way}`, async (t) => {
    const project = createProject(t);
    await project.turn(MARKUP, { [NAME]: `${MARKUP}\n\u202ehidden\n`, "p.svg": PICTURE });
    // Without the page's policy, so that escaping alone has to hold.
    const page = await openPage(t, (await project[way]("1")).url, { bypassCSP: true });
    await shown(page.getByRole("navigation"), MARKUP);
    await shown(page.getByRole("tree"), NAME);
    await shown(page.locator("ins"), MARKUP);
    await shown(page.locator("ins"), "U+202Ehidden");
    await shown(page, "9 × 9");
    if (way === "review") {
      await button(page.locator(".panel"), `Undo ${NAME}`).click();
      await shown(page.getByRole("dialog").locator("del"), MARKUP);
    }
    assert.equal(await page.locator("marquee").count(), 0);
    assert.equal(await page.evaluate(() => globalThis.ran), undefined);
  });
}
