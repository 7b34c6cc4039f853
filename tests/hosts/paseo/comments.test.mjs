import assert from "node:assert/strict";
import { test } from "node:test";
import { assertFits, button, sees, shop, shot } from "./driver/shop.mjs";

test("a comment on a range is written, edited, copied once, and shows that its lines changed", async (t) => {
  const { agent, open } = await shop(t);
  const page = await open();
  await button(page, /total\.ts/).click();
  for (const line of [9, 10]) await page.getByLabel(`Comment on line ${line}`, { exact: true }).click();
  const field = page.getByRole("form").getByLabel("Comment", { exact: true });
  await field.fill("Round this");
  await shot(page, "comment-form");
  await button(page, "Save comment").click();
  const note = page.getByRole("note");
  assert.match(await note.innerText(), /Lines 9–10\s+Not sent yet\s+Round this/);
  await button(note, "Edit comment").click();
  await field.fill("Round this <b>down</b>");
  await button(page, "Save comment").click();
  await sees(note, "<b>down</b>");
  await assertFits(page);
  await shot(page, "comment");

  await button(page, "Copy 1 unsent comment for the agent").click();
  await sees(note, /^Sent$/);
  const copied = await page.evaluate(() => globalThis.copied);
  for (const part of ["src/cart/total.ts", "Never below zero", "Round this <b>down</b>"])
    assert.ok(copied.includes(part), part);
  assert.equal(await button(page, /^Copy/).count(), 0);

  await agent.turn("Round it", (turn) => turn.edit("src/cart/total.ts", "Math.max(0,", "Math.floor(0,"));
  await sees(note, "Changed by turn 2");
  await button(note, "Delete comment").click();
  await note.waitFor({ state: "detached" });
});
