import assert from "node:assert/strict";
import { test } from "node:test";
import { button, fileIn, fill, openPage, PREVIEW, shown } from "./pages.mjs";

const result = (page) => page.locator(".result");

async function openCompare(t) {
  const page = await openPage(t, PREVIEW, { offline: true });
  await button(page, "Compare").click();
  return page;
}

test("the sample session undoes, redoes and meets a conflict with no network", async (t) => {
  const page = await openPage(t, PREVIEW, { offline: true });
  const dialog = page.getByRole("dialog");
  await button(page, "Undo hunk 1, src/cart/totals.ts").click();
  await shown(fileIn(page, "src/cart/totals.ts"), "Undone");
  await button(page.getByRole("status"), "Redo").click();
  await button(dialog, "Redo").click();
  await fileIn(page, "src/cart/totals.ts").getByText("Undone").waitFor({ state: "detached" });

  await page.getByTitle("as they were before turn 2").click();
  await button(dialog, "Restore").click();
  await button(page, "Redo Turn 2").waitFor();
  await button(page, "Redo Turn 3").waitFor();
  await button(page, "Undo Turn 1").click();
  await shown(dialog, "the gateway gives up here");
});

test("two pasted texts are compared, with the changed words marked", async (t) => {
  const page = await openCompare(t);
  await fill(page.getByLabel("File name"), "a.js");
  await fill(page.getByLabel("Before", { exact: true }), "const answer = 41;\n");
  await fill(page.getByLabel("After", { exact: true }), "const answer = 42;\n");
  await shown(result(page).locator("ins .word"), /^42$/);
  await shown(result(page).locator("ins .t-keyword"), "const");
});

test("a chosen and a dropped file are compared by their bytes", async (t) => {
  const page = await openCompare(t);
  async function drop(times) {
    const dataTransfer = await page.evaluateHandle((times) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File(["a\nb\n".repeat(times)], "b.txt"));
      return transfer;
    }, times);
    await page.locator(".source").last().dispatchEvent("drop", { dataTransfer });
  }
  const chosen = { name: "a.txt", mimeType: "text/plain", buffer: Buffer.from("a\r\nb\r\n") };
  await page.locator("input[type=file]").first().setInputFiles(chosen);
  await drop(1);
  await shown(result(page), "Only the line endings changed.");
  await drop(5_000_000);
  await shown(page, "b.txt is over the limit of 16 MiB.");
});

test("a patch is shown with its own line numbers, and a broken one is explained", async (t) => {
  const page = await openCompare(t);
  await button(page, "A patch").click();
  const paste = (text) => fill(page.getByLabel("Patch", { exact: true }), text);
  await paste("--- a/x.py\n+++ b/x.py\n@@ -40,2 +40,2 @@\n keep\n-<b>old</b>\n+<b>new</b>\n");
  await shown(result(page).locator("ins"), "<b>new</b>");
  assert.equal(await result(page).locator(".number.ins").last().getAttribute("data-number"), "41");
  await paste("*** Begin Patch\n*** Add File: y.txt\n+from codex\n*** End Patch\n");
  await shown(result(page).locator("ins"), "from codex");
  await paste("--- a/x\n+++ b/x\n@@ -1,5 +1,5 @@\n?\n");
  await shown(result(page), "Invalid patch at line");
});
