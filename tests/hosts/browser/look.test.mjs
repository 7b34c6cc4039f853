/** Every view, in both themes, widths and languages: checked by axe, and saved to .cache/screenshots. */
import assert from "node:assert/strict";
import { chmodSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { tsImport } from "tsx/esm/api";
import { STRINGS } from "turnback/view";
import { createProject } from "../../support/review-project.mjs";
import { axeViolations, button, fill, openPage, PREVIEW } from "./pages.mjs";

const { SAMPLE_FILES, SAMPLE_TURNS } = await tsImport(
  "../../../bindings/src/page/preview/sample.ts",
  import.meta.url,
);

const project = createProject(
  { after },
  { ...SAMPLE_FILES, "run.sh": "echo\n", "dos.txt": "a\nb\n", "data.bin": "\0a", ".env": "A=1\n" },
);
for (const { prompt, steps } of SAMPLE_TURNS) {
  await project.record({ kind: "turnStart", prompt });
  for (const { tool, files } of steps) await (tool ? project.call(files, { tool }) : project.write(files));
  await project.record({ kind: "turnEnd" });
}
await project.record({ kind: "turnStart", prompt: "Tidy up the odd files" });
await project.call(() => {
  project.write({
    "dos.txt": "a\r\nb\r\n",
    "data.bin": "\0b",
    ".env": "A=2",
    empty: "",
    "huge.bin": Buffer.alloc(17 << 20),
  });
  chmodSync(join(project.root, "run.sh"), 0o755);
  symlinkSync("README.md", join(project.root, "link"));
});
await project.call(
  { "a/rather/deep/folder/that/goes/on/and/on/interrupted-script.py": "print('\u202eevil')\n" },
  { finish: false },
);
await project.record({ kind: "turnEnd", interrupted: true });
await project.workspace.review.addComment({
  path: "src/cart/totals.ts",
  lines: { start: 0, count: 1 },
  text: "Import this from the cart's own folder.",
});
const { url } = await project.review();

const LOOKS = [
  { width: 1440, colorScheme: "light", locale: "en" },
  { width: 1440, colorScheme: "dark", locale: "zh" },
  { width: 390, colorScheme: "light", locale: "zh" },
  { width: 390, colorScheme: "dark", locale: "en" },
];

for (const look of LOOKS) {
  const name = Object.values(look).join("-");
  const t = STRINGS[look.locale];
  const narrow = look.width < 900;

  test(`views at ${name}`, async (context) => {
    const faults = [];
    let page = await openPage(context, url, look);
    async function check(view, landmark) {
      await page.locator(landmark).first().waitFor();
      await page.waitForFunction(
        () =>
          !document
            .querySelector("turnback-view")
            .shadowRoot.querySelector("dialog .awaited, .panel .awaited:not([hidden])")
            ?.checkVisibility(),
      );
      await page.screenshot({ path: `.cache/screenshots/${name}-${view}.png` });
      faults.push(...(await axeViolations(page)).map((fault) => `${view}: ${fault}`));
      if (await page.evaluate(() => document.documentElement.scrollWidth > innerWidth))
        faults.push(`${view} is too wide`);
    }
    const toTurns = () => narrow && page.locator(".back").click();
    const openTurn = (turn) => button(page, `${t.review} ${t.turn(turn)}`).click();

    await page.locator(".entry > .title").nth(1).click();
    await page.locator(".call .title").nth(2).click();
    await page.locator(".call .line").first().waitFor();
    await page.locator(".timeline").evaluate((element) => element.scrollTo(0, 0));
    await check("turns", ".call .line");
    await page.locator(".call .line").first().scrollIntoViewIfNeeded();
    await check("call", ".call .line");
    await openTurn(4);
    await check("odd", ".panel .note");
    await toTurns();
    await openTurn(3);
    await check("unified", ".panel ins");
    await page.locator(".panel .line .number").nth(5).click();
    await check("comment", ".draft");
    await button(page, t.cancel).click();
    await button(page, t.comments.all(1)).click();
    await check("comments", "dialog .comment");
    await page.keyboard.press("Escape");
    await page.locator("header .shrinking").first().click();
    await check("checkpoints", "dialog form");
    await page.keyboard.press("Escape");
    await button(page, t.layout.split).click();
    await check("split", ".panel .split");
    if (narrow) await button(page, t.fileTree).click();
    await check("tree", ".node");
    await page.getByRole("treeitem", { name: "offer.svg" }).click();
    await check("image", ".panel img");
    await button(page.getByRole("group", { name: "static/offer.svg" }), t.history).click();
    await check("history", "dialog img");
    await page.keyboard.press("Escape");
    await button(page, t.undoAll).click();
    await page.locator("dialog .list-row").filter({ hasText: "types.ts" }).click();
    await check("confirm", "dialog .line");
    await page.keyboard.press("Escape");
    await toTurns();
    await button(page, `${t.undo} ${t.turn(1)}`).click();
    await check("conflict", "dialog .overlap");

    page = await openPage(context, project.export("--session").url, look);
    await check("export", ".card");

    page = await openPage(context, PREVIEW, look);
    await check("sample", ".card");
    await page.locator("header .segments button").last().click();
    await fill(page.getByLabel(t.before, { exact: true }), "let total = 1;\n");
    await fill(page.getByLabel(t.after, { exact: true }), "let total = 2;\n");
    await check("compare", ".result ins");
    assert.deepEqual(faults, []);
  });
}
