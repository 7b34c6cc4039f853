import assert from "node:assert/strict";
import { test } from "node:test";
import { assertFits, button, CART, sees, shop, shot } from "./driver/shop.mjs";

test("on a phone, conflicts are settled one at a time, and nothing is written before the last", async (t) => {
  const { paseo, open } = await shop(t);
  const rewrite = (path, from, to) => paseo.write({ [path]: paseo.read(path).replace(from, to) });
  rewrite("package.json", "1.5.0", "2.0.0");
  rewrite("src/cart/total.ts", '? "item" :', '? "thing" :');
  const mine = paseo.snapshot();
  const page = await open({ width: 390 });
  await button(page, "Undo Turn 1").click();
  const dialog = page.getByRole("dialog");
  await sees(dialog, "Add discount codes");
  const first = dialog.getByRole("group", { name: "Conflict 1 of 2" });
  assert.match(
    await first.innerText(),
    /Turn 1 wrote.*1\.5\.0.*Now, by you.*2\.0\.0.*With the undo.*1\.4\.0/s,
  );
  await assertFits(page);
  await shot(page, "390-conflict");
  await button(first, "Edit").click();
  await first.getByLabel("Your version of these lines").fill('  "version": "1.9.0"\n');
  await button(first, "Use this text").click();
  const second = dialog.getByRole("group", { name: "Conflict 2 of 2" });
  await sees(second, "1 settled");
  assert.equal(await button(dialog, "Undo").isEnabled(), false);
  await button(second, "Take the undo").click();
  await sees(second, "2 settled");
  assert.deepEqual(paseo.snapshot(), mine);
  await button(dialog, "Undo").click();
  await sees(page.getByRole("status"), "Undid changes to 7 files");
  assert.equal(paseo.read("src/cart/total.ts"), CART);
  assert.match(paseo.read("package.json"), /"version": "1\.9\.0"\n}/);
});
