import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { scratch } from "../../support/scratch.mjs";
import { sdkHost } from "../../support/sdk-host.mjs";
import { eventually, setUpEditor, story } from "./driver/index.mjs";

const TEXT = Array.from({ length: 24 }, (_, index) => `row ${index + 1}\n`).join("");
const change = (...rows) => rows.reduce((all, row) => all.replace(`row ${row}\n`, `ROW ${row}\n`), TEXT);

story("ways through an undo, and back", async (t, step) => {
  const editor = await setUpEditor(t, { settings: { "turnback.showAtTurnEnd": "nothing" } });
  const project = scratch(t, Object.fromEntries([..."abcde"].map((name) => [`${name}.txt`, TEXT])));
  const host = sdkHost(project.root, editor.store);
  t.after(() => host.close());
  async function turn(prompt, ...calls) {
    await host.beginTurn("one", prompt);
    for (const files of calls) {
      const end = await host.beginCall("one", { kind: "shell" });
      project.write(files);
      await end();
    }
    await host.endTurn("one");
  }
  await turn("Shout", { "a.txt": change(2, 20) });
  const view = await editor.openWindow(project.root);
  const { page } = view;

  await step("a conflict is settled in the merge editor", view, async () => {
    project.write({ "a.txt": change(2, 20).replace("ROW 2\n", "mine\n") });
    await eventually(view.count, /^1 file/);
    await view.command("Turnback: Focus on Turns View");
    await view.clickInRow("Turn 1", "Undo");
    await eventually(
      () => page.locator(".monaco-dialog-box").innerText(),
      /“Shout”[\s\S]*Turn 1 wrote: ROW 2/,
    );
    await view.screenshot("conflict-ways");
    await view.answer(/Overwrite: Removes lines by you/, "Open merge editor");
    const merge = page.locator(".merge-editor");
    await eventually(() => merge.innerText(), /With the undo[\s\S]*Now, by you/);
    assert.match(project.read("a.txt"), /<{7}.*mine.*>{7}.*row 20/s);
    await view.screenshot("merge-editor");
    await merge.getByText(/^Accept Now, by/).click();
    await page.locator(".editor-actions").getByRole("button", { name: "Complete Undo" }).click();
    await eventually(view.notifications, /The undo is complete/);
    assert.equal(project.read("a.txt"), TEXT.replace("row 2\n", "mine\n"));
    await eventually(view.count, "");
    await view.command("Notifications: Clear All Notifications");
  });

  await step("a notification's Redo takes back its own undo", view, async () => {
    await turn("Two files", { "b.txt": change(1), "c.txt": change(1) });
    await view.clickInRow("b.txt", "Undo");
    await view.answer(/b\.txt/, "Undo");
    await eventually(view.notifications, /Undid/);
    await host.review.undo({ scope: { kind: "turn", turn: 2 }, path: "c.txt" });
    await page.locator(".notification-list-item").getByRole("button", { name: "Redo" }).click();
    await view.answer(/Bring back/, "Redo");
    await eventually(() => ["b.txt", "c.txt"].map(project.read), [change(1), TEXT]);
    await view.command("Turnback: Keep All");
    await eventually(view.count, "");
  });

  await step("Undo in the tree spares a kept hunk", view, async () => {
    await turn("Two hunks", { "d.txt": change(1) }, { "d.txt": change(1, 20) });
    await view.open("d.txt");
    await view.clickLens(1, "Keep");
    await eventually(view.added, ["ROW 1"]);
    await view.clickInRow("d.txt", "Undo");
    await view.answer(/What you kept in d\.txt stays/, "Undo");
    await eventually(() => project.read("d.txt"), change(20));
  });

  await step("an undone edit has its own Redo", view, async () => {
    await eventually(view.count, "");
    await turn("Two edits", { "e.txt": change(1) }, { "e.txt": change(1, 20) });
    await view.expand("e.txt");
    for (const edit of ["1. shell", "2. shell"]) {
      await view.clickInRow(edit, "Undo");
      await view.answer(/e\.txt/, "Undo");
    }
    await eventually(() => project.read("e.txt"), TEXT);
    await view.command("Notifications: Clear All Notifications");
    if (!(await view.row("1. shell").count())) await view.expand("Turn 4");
    await view.clickInRow("1. shell", "Redo");
    await view.answer(/Bring back/, "Redo");
    await eventually(() => project.read("e.txt"), change(1));
  });

  await step("Redo brings back what Revert Block took out", view, async () => {
    await view.open("e.txt");
    await view.command("Turnback: Diff Current File");
    await page.locator(".editor.modified .view-line", { hasText: /ROW\s1$/ }).hover();
    await page.locator('.gutter [aria-label="Revert Block"]').last().click();
    await eventually(view.added, []);
    await page.keyboard.press("Control+s");
    await eventually(view.count, "");
    await view.clickInRow("1. shell", "Redo");
    await view.answer(/1 file will be written/, "Redo");
    await eventually(() => project.read("e.txt"), change(1));
  });

  await step("what no undo brings back is named under its turn", view, async () => {
    project.write({ "node_modules/a/index.js": "" });
    await host.shellTurn(() => rmSync(project.at("node_modules"), { recursive: true }));
    await eventually(view.rows, /node_modules/);
    await view.screenshot("notice");
  });
});
