import assert from "node:assert/strict";
import { test } from "node:test";
import { button, CART, reviewIn, sees, shop, shot } from "./driver/shop.mjs";

const PATH = "src/cart/total.ts";

async function editing(t) {
  const { paseo, agent, open } = await shop(t);
  const page = await open();
  await button(page, /total\.ts/).click();
  await button(page, "Edit the file").click();
  await sees(page, /^Saved$/);
  return { paseo, agent, page, box: page.getByLabel("File contents") };
}

test("the editor follows an undo of its file", async (t) => {
  const { page, box } = await editing(t);
  await button(page.getByRole("group"), "Undo Turn 1").click();
  await button(page.getByRole("dialog"), "Undo").click();
  await page.waitForFunction((text) => document.querySelector("textarea").value === text, CART);
  assert.equal(await box.inputValue(), CART);
});

test("under a draft, the newer file is shown and merged in, with markers where both changed a line", async (t) => {
  const { paseo, page, box } = await editing(t);
  const base = paseo.read(PATH);
  await box.fill(`// mine\n${base.replace("let sum = 0", "let sum = 1")}`);
  paseo.write({ [PATH]: `${base.replace("let sum = 0", "let sum = 2")}// theirs\n` });
  await button(page, "Save").click();
  await button(page, "Show the newer file").click();
  assert.equal(await page.getByLabel("The file as it is now").inputValue(), paseo.read(PATH));
  await shot(page, "editor-newer");
  await button(page, "Merge into the draft").click();
  await sees(page, "in one place");
  const merged = await box.inputValue();
  assert.match(merged, /^\/\/ mine\n.*<{7}.*sum = 1.*={7}.*sum = 2.*>{7}.*\/\/ theirs\n$/s);
  await box.fill(merged.replace(/<{7}.*>{7}[^\n]*\n/s, "  let sum = 3;\n"));
  await button(page, "Save").click();
  await sees(page, /^Saved$/);
  assert.equal(paseo.read(PATH), `// mine\n${base.replace("let sum = 0", "let sum = 3")}// theirs\n`);
});

test("a save whose answer was lost is not taken for someone else's change", async (t) => {
  const { paseo, page, box } = await editing(t);
  const { rpc } = paseo;
  const lose = () => Promise.reject(new Error("The link dropped."));
  let isDown = false;
  paseo.rpc = (name, input) => {
    if (isDown) return lose();
    isDown = name === "source.save";
    return isDown ? rpc(name, input).then(lose) : rpc(name, input);
  };
  await box.fill("first\n");
  await button(page, "Save").click();
  await sees(page, "The link dropped");
  await box.fill("second\n");
  paseo.rpc = rpc;
  await button(page, "Save").click();
  await sees(page, /^Saved$/);
  assert.equal(paseo.read(PATH), "second\n");
});

test("a picture is called binary, and only a file that can be edited has a pencil", async (t) => {
  const { paseo, agent, open } = await shop(t);
  await agent.turn("Draw", (turn) =>
    turn.call("Bash", { type: "shell" }, () => paseo.write({ "logo.png": Buffer.from([137, 80, 0, 1]) })),
  );
  const page = await open();
  const answered = () => page.waitForResponse(/source\.editable/);
  await Promise.all([answered(), button(page, /logo\.png/).click()]);
  await sees(reviewIn(page), "Binary file");
  assert.equal(await button(page, "Edit the file").count(), 0);
  await Promise.all([answered(), button(page, /legacy-coupons/).click()]);
  await sees(reviewIn(page), "coupons = []");
  assert.equal(await button(page, "Edit the file").count(), 0);
});
