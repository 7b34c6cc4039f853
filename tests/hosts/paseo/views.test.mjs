import assert from "node:assert/strict";
import { renameSync } from "node:fs";
import { test } from "node:test";
import { openApp } from "./driver/browser.mjs";
import { startPaseo } from "./driver/daemon.mjs";
import { assertFits, browser, button, CART, reviewIn, sees, shop, shot } from "./driver/shop.mjs";

test("at 1280 px a card opens the review beside the conversation, with a tree", async (t) => {
  const page = await (await shop(t)).open();
  const card = page.getByRole("group", { name: "Turn 1" });
  await sees(card, "Edited 7 files");
  assert.equal(await button(card, /discount\.test/).count(), 0);
  await button(card, "1 more").click();
  await button(card, /total\.ts/).click();
  const review = reviewIn(page);
  await sees(review, "Never below zero");
  const colourOf = (text) =>
    review
      .getByText(text, { exact: true })
      .first()
      .evaluate((node) => getComputedStyle(node).color);
  assert.equal(await colourOf("export"), "rgb(185, 28, 28)");
  assert.match(await review.getByRole("treeitem", { selected: true }).textContent(), /total\.ts\+4 −3/);
  await shot(page, "1280");

  await button(review, /unchanged lines/).click();
  await sees(review, "isEmpty");
  await button(review, "Previous file").click();
  await sees(review, "sum / 10");
  await review.getByRole("treeitem", { name: "cart" }).click();
  await review.getByRole("treeitem", { name: /total/ }).waitFor({ state: "detached" });
  await review.getByLabel("Filter files").fill("tests/DIS");
  await sees(review, "<img src=x");
  assert.deepEqual(await review.getByRole("treeitem").allTextContents(), ["tests", "discount.test.ts+1 −0"]);
  await button(review, "Files").click();
  await review.getByRole("tree").waitFor({ state: "detached" });
});

test("from 680 px the tree stands beside the diff, and in a 320 px pane they take turns", async (t) => {
  const { open } = await shop(t, { later: true });
  const wide = await open({ width: 680, sideWidth: 680, theme: "dark" });
  await button(wide, /total\.ts/).click();
  await sees(reviewIn(wide), "Never below zero");
  await wide.getByRole("tree").waitFor();
  await assertFits(wide);
  await shot(wide, "680");

  const narrow = await open({ sideWidth: 320 });
  await button(narrow, "Review Turn 1").click();
  await sees(reviewIn(narrow), "折后");
  assert.equal(await narrow.getByRole("tree").count(), 0);
  await button(narrow, "Files").click();
  await narrow.getByRole("treeitem", { name: /total/ }).click();
  await sees(reviewIn(narrow), "Never below zero");
  assert.equal(await narrow.getByRole("tree").count(), 0);
  await assertFits(narrow);
  await shot(narrow, "pane");
});

for (const [width, locale, [reviewName, next, undo, redo]] of [
  [390, "en-US", ["Review Turn 1", "Next file", "Undo", "Redo"]],
  [320, "zh-CN", ["审阅 第 1 轮", "下一个文件", "撤销", "重做"]],
]) {
  test(`at ${width} px, in ${locale}, a sheet reviews, undoes and redoes the turn`, async (t) => {
    const { paseo, before, open } = await shop(t);
    const changed = paseo.snapshot();
    const page = await open({ width, locale });
    await button(page, reviewName).waitFor();
    await assertFits(page);
    await shot(page, `${width}-card`);
    await button(page, reviewName).click();
    const sheet = page.getByRole("dialog");
    for (let step = 0; step < 2; step++) await button(sheet, next).click();
    await sees(sheet, "Never below zero");
    await assertFits(page);
    await shot(page, `${width}-sheet`);

    const turnButton = (verb) => button(sheet, new RegExp(`^${verb} (Turn 1|第 1 轮)$`));
    await turnButton(undo).click();
    await button(sheet, undo).waitFor();
    assert.deepEqual(paseo.snapshot(), changed);
    await shot(page, `${width}-confirm`);
    await button(sheet, undo).click();
    await turnButton(redo).click();
    assert.deepEqual(paseo.snapshot(), before);
    await button(sheet, redo).click();
    await turnButton(undo).waitFor();
    assert.deepEqual(paseo.snapshot(), changed);
  });
}

test("the confirmation names a conflict and a running agent, and can leave that file alone", async (t) => {
  const { paseo, open } = await shop(t);
  const mine = paseo.read("package.json").replace("1.5", "2.0");
  paseo.write({ "package.json": mine });
  paseo.agent({ cwd: paseo.at("src") }).status = "running";
  const page = await open();
  await button(page, "Undo Turn 1").click();
  const dialog = page.getByRole("dialog", { name: "Undo turn 1?" });
  await sees(dialog, "An agent may still be writing");
  await sees(dialog, "Changed since by you or another program");
  assert.equal(await button(dialog, "Undo").isEnabled(), false);
  await shot(page, "conflict");
  await dialog.getByRole("checkbox", { name: /Skip/ }).click();
  await button(dialog, "Undo").click();
  await sees(page.getByRole("status"), "Left 1 file alone");
  assert.deepEqual(["package.json", "src/cart/total.ts"].map(paseo.read), [mine, CART]);
});

test("a review is fetched ahead for the newest card, and for an older one under the pointer", async (t) => {
  const { paseo, agent, open } = await shop(t);
  await agent.turn("Note it", (turn) => turn.edit("CHANGELOG.md", "Discounts", "Discount codes"));
  const { rpc } = paseo;
  const listed = [];
  const rows = new Promise((resolve) => {
    paseo.rpc = (name, input) => {
      if (input.method === "changes") listed.push(input.request.scope.turn);
      if (input.method === "rows") resolve();
      return rpc(name, input);
    };
  });
  const page = await open();
  await Promise.all([rows, button(page, "Review Turn 1").waitFor()]);
  await button(page, "Review Turn 2").click();
  await sees(reviewIn(page), "Discount codes");
  assert.deepEqual(listed, [2]);
  await Promise.all([
    page.waitForResponse((it) => /"changes"/.test(it.request().postData())),
    button(page, "Review Turn 1").hover(),
  ]);
  assert.deepEqual(listed, [2, 1]);
});

test("one hunk is undone on its own", async (t) => {
  const { paseo, open } = await shop(t);
  const page = await open();
  await button(page, /total\.ts/).click();
  await button(page, /^Undo hunk 2/).click();
  await sees(page.getByRole("status"), "Undid changes to 1 file");
  assert.match(paseo.read("src/cart/total.ts"), /Never below zero.*label = "items"/s);
});

test("a hunk, a file and a turn are kept, which writes nothing and leaves Undo", async (t) => {
  const { paseo, agent, before, open } = await shop(t);
  const changed = paseo.snapshot();
  const statuses = async () => {
    const { changes } = await agent.ask("changes", { scope: { kind: "turn", turn: 1 } });
    const of = (path) => changes.find((change) => change.path === path).hunks.map(({ status }) => status);
    return [...of("src/cart/total.ts"), ...of("package.json")];
  };
  const page = await open();
  const card = page.getByRole("group", { name: "Turn 1" });
  await button(card, /total\.ts/).click();
  for (const [name, expected] of [
    ["Keep hunk 2, src/cart/total.ts", ["pending", "kept", "pending"]],
    ["Keep src/cart/total.ts", ["kept", "kept", "pending"]],
    ["Keep Turn 1", ["kept", "kept", "kept"]],
  ]) {
    await button(reviewIn(page), name).click();
    await button(reviewIn(page), name).waitFor({ state: "detached" });
    assert.deepEqual(await statuses(), expected);
  }
  await page.getByRole("treeitem", { name: /total/ }).locator(".lucide-check").waitFor();
  assert.equal(await button(card, "Keep Turn 1").count(), 0);
  assert.deepEqual(paseo.snapshot(), changed);

  await button(card, "Undo Turn 1").click();
  await sees(page.getByRole("dialog"), "no way to tell the agent");
  await button(page.getByRole("dialog"), "Undo").click();
  await sees(page.getByRole("status"), "Undid changes to 7 files");
  assert.deepEqual(paseo.snapshot(), before);
});

test("a change with no snapshot shows what is known, and why it cannot be undone", async (t) => {
  const paseo = await startPaseo(t, { ".gitignore": "dist/\n", "dist/report.txt": "old\n" });
  const agent = paseo.agent();
  await agent.turn("Write the report", (turn) => turn.write("dist/report.txt", "All is well.\n"));
  const page = await openApp(t, browser, paseo, agent);
  assert.equal(await button(page, "Undo Turn 1").getAttribute("title"), "Its contents were not captured.");
  await button(page, "Undo Turn 1").click();
  await sees(page.getByRole("status"), "were not captured");
  await button(page, "Review Turn 1").click();
  await sees(reviewIn(page), "All is well.");
  await sees(reviewIn(page), "What was there before is not known");
  assert.equal(await page.getByText(/\+\d/).count(), 0);
  await shot(page, "uncaptured");
});

test("the editor saves as the user, keeps a draft through a conflict, and warns before dropping it", async (t) => {
  const { paseo, agent, open } = await shop(t, { later: true });
  const path = "docs/价格说明.md";
  const page = await open();
  await button(page, "Review Turn 1").click();
  await button(page, "Edit the file").click();
  const box = page.getByLabel("File contents");
  await sees(page, paseo.at(path));
  await box.fill(`# 价目${(await box.inputValue()).slice(4)}`);
  await button(page, "Save").click();
  await sees(page, /^Saved$/);
  assert.equal(paseo.read(path), "# 价目\r\n\r\n折后计价。\r\n");
  assert.equal((await agent.ask("history", { path }))[0].author, "outside");

  await box.fill("my draft\n");
  paseo.write({ [path]: "theirs\n" });
  await button(page, "Save").click();
  await sees(page, "Your draft is kept");
  await shot(page, "editor");
  await page.evaluate(() => globalThis.host.closeSide());
  await button(page, /total\.ts/).click();
  await button(page, "Keep editing").click();
  await button(page, "Copy the draft").click();
  assert.deepEqual(await page.evaluate(() => [globalThis.copied, globalThis.modified]), ["my draft\n", true]);
  await button(page, "Back to the diff").click();
  await button(page, "Discard them").click();
  await sees(reviewIn(page), "折后");
  assert.equal(paseo.read(path), "theirs\n");
});

test("a sheet with an unsaved draft stays open until the user lets it go", async (t) => {
  const page = await (await shop(t)).open({ width: 390 });
  await button(page, "Review Turn 1").click();
  await button(page, "Edit the file").click();
  await page.getByLabel("File contents").fill("my draft");
  await button(page, "Dismiss").click();
  await sees(page, "are not saved");
  await button(page, "Discard them").click();
  await page.getByRole("dialog").waitFor({ state: "detached" });
});

test("the history outlives the cards, follows new turns and restores a checkpoint", async (t) => {
  const { paseo, agent, before, open } = await shop(t);
  await agent.reopen();
  await paseo.reload();
  const page = await open({ theme: "dark", width: 900 });
  await sees(page, "Done.");
  assert.equal(await page.getByRole("group").count(), 0);
  await page.evaluate(() => globalThis.host.runCommand("Turnback: show turn history"));
  await sees(page, "Edited 7 files");
  await agent.turn("Note it in the changelog.", (turn) =>
    turn.edit("CHANGELOG.md", "Discounts", "Discount codes"),
  );
  await sees(page, "Note it in the changelog.");
  await shot(page, "history");
  await button(page, /before turn 1/).click();
  await button(page.getByRole("dialog"), "Restore").click();
  await sees(page.getByRole("status"), "Restored 7 files");
  assert.deepEqual(paseo.snapshot(), before);
});

test("a removed worktree's turn can be read, and says why it cannot be undone", async (t) => {
  const { paseo, open } = await shop(t);
  renameSync(paseo.root, `${paseo.root}-archived`);
  const page = await open();
  await button(page, /total\.ts/).click();
  await sees(reviewIn(page), "Never below zero");
  await page.getByTitle("no longer exists").first().waitFor();
});

test("the settings show the native signal, refuse a stale save and switch the language", async (t) => {
  const paseo = await startPaseo(t, {});
  const agent = paseo.agent({ provider: "codex" });
  const page = await openApp(t, browser, paseo, agent, { width: 390 });
  const stored = async () => (await paseo.rpc("settings.read")).values;
  const radio = (group, name) => page.getByRole("radiogroup", { name: group }).getByRole("radio", { name });
  await page.evaluate(() => globalThis.host.runCommand("Turnback: configure sources"));
  await sees(page, "Not confirmed yet");
  await agent.turn("Talk", () => {}, { ending: { nativeDiff: null } });
  await paseo.rpc("settings.save", { revision: 0, values: { ...(await stored()), defaultSource: "auto" } });
  await radio("codex", "Native diff").click();
  await sees(page, "changed elsewhere");
  assert.deepEqual((await stored()).providers, { codex: "auto" });

  await button(page, "Refresh").click();
  await sees(page, "came with a native diff");
  await page.getByLabel("Provider ID").fill("work");
  await button(page, "Add").click();
  await radio("work", "Automatic").waitFor();
  await shot(page, "settings");
  await button(page, "Remove codex").click();
  await radio("codex", "Automatic").waitFor({ state: "detached" });
  await radio("Language", "中文").click();
  await sees(page, "其余后端");
  assert.deepEqual(await stored(), { defaultSource: "auto", providers: { work: "auto" }, language: "zh" });
});
