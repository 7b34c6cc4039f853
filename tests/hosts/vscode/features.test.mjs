import assert from "node:assert/strict";
import { existsSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { plainGit } from "../../support/git.mjs";
import { scratch } from "../../support/scratch.mjs";
import { sdkHost } from "../../support/sdk-host.mjs";
import { eventually, setUpEditor, story } from "./driver/index.mjs";

const TEXT = Array.from({ length: 24 }, (_, index) => `row ${index + 1}\n`).join("");
const change = (text, ...rows) =>
  rows.reduce((all, row) => all.replace(`row ${row}\n`, `ROW ${row}\n`), text);
/** Two lines of Chinese in GBK, which the editor misreads as UTF-8. */
const gbk = (middle) => Buffer.from(`\xc4\xe3\xba\xc3\n${middle}\n\xd4\xd9\xbc\xfb\n`, "latin1");

story("every way to review, in a workspace of two roots", async (t, step) => {
  const editor = await setUpEditor(t, { settings: { "turnback.showAtTurnEnd": "nothing" } });
  const app = scratch(t, { "a.txt": TEXT, "b.txt": TEXT, "gbk.txt": gbk("one") });
  const lib = scratch(t, { "c.txt": TEXT });
  const identity = ["-c", "user.name=T", "-c", "user.email=t@example.com"];
  plainGit(app.root, ["init", "-q"]);
  plainGit(app.root, ["add", "."]);
  plainGit(app.root, [...identity, "commit", "-qm", "Start"]);
  // One root is opened through a link.
  symlinkSync(lib.root, join(editor.folder, "lib"));
  const file = join(editor.folder, "both.code-workspace");
  const configure = (settings) =>
    writeFileSync(file, JSON.stringify({ folders: [{ path: app.root }, { path: "lib" }], settings }));
  configure({});

  const hosts = new Map();
  t.after(() => Promise.all([...hosts.values()].map((host) => host.close())));
  /** A turn with one shell call for each set of files. */
  async function turn(project, prompt, ...calls) {
    if (!hosts.has(project)) hosts.set(project, sdkHost(project.root, editor.store));
    const host = hosts.get(project);
    await host.beginTurn("one", prompt);
    for (const files of calls) {
      const end = await host.beginCall("one", { kind: "shell" });
      project.write(files);
      await end();
    }
    await host.endTurn("one");
  }
  const a = () => app.read("a.txt");
  const view = await editor.openWindow(file);
  const { page } = view;
  const { keyboard } = page;
  const place = async () =>
    `${await view.tab()} ${/\d+/.exec(await page.locator('[id="status.editor.selection"]').innerText())}`;
  async function settle() {
    await view.command("Turnback: Keep All");
    await eventually(view.count, "");
    await view.command("View: Close All Editors");
    await view.command("Notifications: Clear All Notifications");
  }

  await step("the keys go through the hunks of all files and roots, and round", view, async () => {
    await turn(
      app,
      "Shout",
      { "a.txt": change(TEXT, 2) },
      { "a.txt": change(TEXT, 2, 4, 20), "b.txt": change(TEXT, 9) },
    );
    await turn(lib, "Shout there too", { "c.txt": change(TEXT, 5) });
    await eventually(view.count, "3 files to review +5 −5");
    await view.open("a.txt");
    for (const expected of ["a.txt 2", "a.txt 20", "b.txt 9", "c.txt 5", "a.txt 2"]) {
      await keyboard.press("Shift+Alt+N");
      await eventually(place, expected);
    }
    await keyboard.press("Shift+Alt+B");
    await eventually(place, "c.txt 5");
    await eventually(view.added, ["ROW 5"]);
    assert.match(
      await page.locator(".editor-instance .monaco-editor").first().getAttribute("data-uri"),
      /\/lib\/c\.txt$/,
    );
    await view.statusItem("undoHunk").waitFor();
    await keyboard.press("Shift+Alt+U");
    await eventually(() => lib.read("c.txt"), TEXT);
  });

  await step("one edit of a hunk is undone at the cursor, and another kept in the tree", view, async () => {
    await view.open("a.txt");
    await view.goTo(2);
    await view.command("Turnback: Undo Edit at Cursor");
    await view.answer(/a.txt · \+1 −1 · Later changes stay/, "Undo");
    await eventually(a, change(TEXT, 4, 20));
    await view.command("Turnback: Focus on Turns View");
    await view.expand("a.txt");
    await eventually(
      async () => (await view.rows()).filter((row) => /shell/.test(row)),
      ["1. shell+1 −1 · Undone", "2. shell+2 −2"],
    );
    await view.row("2. shell").click();
    await eventually(view.tab, "a.txt (Turn 1 · 2. shell)");
    await eventually(view.lenses, ["Keep | Undo", "Keep | Undo"]);
    await view.screenshot("roots");
    await view.clickInRow("2. shell", "Keep");
    await eventually(view.count, "1 file to review +1 −1");
  });

  await step("a turn opens as one diff, and the list keeps a file", view, async () => {
    await eventually(view.rows, /2\. shell[^,]* Kept/);
    await view.clickInRow(/Turn 1.*Shout$/, "Open the Turn's Diff");
    await eventually(view.tab, /^Turn 1 \(\d files\)/);
    await eventually(() => page.locator(".multiDiffEntry .view-lines").allInnerTexts(), /ROW\s4/);
    await view.screenshot("turn");
    await view.statusItem("showChanges").click();
    await eventually(view.picks, ["b.txtproject/ · +1 −1", "Open all in one diff", "Keep all", "Undo all"]);
    await view.screenshot("list");
    await page.locator(".quick-input-list").getByRole("button", { name: "Keep", exact: true }).click();
    await eventually(view.count, "");
  });

  await step("the commit message is drafted into the source control box", view, async () => {
    await view.command("Turnback: Draft Commit Message");
    await view.pick(app.root);
    await eventually(
      () => page.locator(".scm-editor .view-lines").innerText(),
      /^Shout\s+Files:\sa.txt,\sb.txt$/,
    );
  });

  await step(
    "a line is traced to its turn, past unsaved typing, and a file to its versions",
    view,
    async () => {
      await view.open("b.txt");
      await view.goTo(1);
      await keyboard.insertText("typed\n");
      await view.goTo(10);
      await view.command("Turnback: Which Turn Wrote This Line");
      await eventually(view.notifications, /Line 10: Turn 1 · Shout · test · shell/);
      await view.goTo(1);
      await view.command("Turnback: Which Turn Wrote This Line");
      await eventually(view.notifications, /You typed this line/);
      await view.command("File: Revert File");
      await view.command("Turnback: File History");
      await view.pick("Turn 1 · Shout");
      await eventually(view.tab, "b.txt (Turn 1)");
      await eventually(view.text, /row 9[\s\S]*ROW 9/);
      await view.command("View: Close All Editors");
      await view.command("Notifications: Clear All Notifications");
    },
  );

  const base = change(TEXT, 4, 20);
  await step("Revert Block takes the hunk's marks away, and saving counts it as undone", view, async () => {
    await turn(app, "Two more", { "a.txt": change(base, 1, 12) });
    await view.open("a.txt");
    await view.command("Turnback: Diff Current File");
    await eventually(view.added, ["ROW 1", "ROW 12"]);
    await page.locator(".editor.modified .view-line", { hasText: /ROW\s12/ }).hover();
    await page.locator('.gutter [aria-label="Revert Block"]').last().click();
    await eventually(view.added, ["ROW 1"]);
    await keyboard.press("Control+s");
    await eventually(a, change(base, 1));
    const statuses = async () => {
      const { changes } = await hosts.get(app).review.changes({ scope: { kind: "turn", turn: 2 } });
      return changes[0].hunks.map(({ status }) => status);
    };
    await eventually(statuses, ["pending", "undone"]);
    await view.command("View: Close All Editors");
  });

  await step(
    "typing on the agent's line is marked, and is overwritten only when asked twice",
    view,
    async () => {
      await view.open("a.txt");
      await view.goTo(1);
      await keyboard.insertText("my ");
      await eventually(view.conflicts, ["my ROW 1"]);
      await eventually(view.lenses, ["Keep | Undo | 1 removed | Changed since | Turn 2"]);
      await view.clickLens(0, "Undo");
      await view.answer(/unsaved typing/, "Save and continue");
      await eventually(
        () => page.locator(".monaco-dialog-box").innerText(),
        /Line 1 · Changed since by you.*\s+Now on disk: my ROW 1\s+If overwritten: row 1/,
      );
      await view.screenshot("conflict");
      await view.answer(/Nothing has been written/, "Overwrite");
      assert.equal(a(), `my ${change(base, 1)}`);
      await view.answer(/Later changes are overwritten/, "Undo");
      await eventually(a, base);
      await view.command("Turnback: Redo");
      await view.pick(app.root);
      await view.answer(/Bring back/, "Redo");
      await eventually(a, `my ${change(base, 1)}`);
      await settle();
    },
  );

  await step(
    "typing that cannot be saved, since the agent wrote meanwhile, stays in the editor",
    view,
    async () => {
      const before = app.read("b.txt");
      await view.open("b.txt");
      await view.goTo(1);
      await keyboard.insertText("unsaved\n");
      await turn(app, "Under the typing", { "b.txt": `${before}more\n` });
      await eventually(view.count, /1 file/);
      await view.command("Turnback: Undo File");
      await view.answer(/unsaved typing/, "Save and continue");
      await view.answer(/b.txt could not be saved/, "Continue on disk");
      await view.answer(/1 file will be written/, "Undo");
      await eventually(() => app.read("b.txt"), before);
      assert.match(await view.text(), /^unsaved$/m);
      await view.open("b.txt");
      await view.command("File: Revert File");
    },
  );

  await step("odd encodings, names, prompts and images are shown as what they are", view, async () => {
    const odd = "$(bug) [x](command:y) #1?.txt";
    const picture = readFileSync(new URL("../../../plugin-vscode/media/review.png", import.meta.url));
    await turn(app, "[Click](command:workbench.action.quit)", {
      "gbk.txt": gbk("two"),
      [odd]: "new\n",
      "shot.png": picture,
    });
    await view.open("gbk.txt");
    await eventually(view.added, ["two"]);
    assert.deepEqual(await view.conflicts(), []);
    await view.goTo(2);
    await view.command("Turnback: Which Turn Wrote This Line");
    await eventually(view.notifications, /\[Click\].?\(command:/);
    assert.equal(await page.locator(".notification-list-item-message a").count(), 0);
    await view.command("Turnback: Show Changes");
    await view.pick(/\(bug\) \[x\]/);
    await eventually(view.added, ["new"]);
    await view.command("Turnback: Show Changes");
    await eventually(
      async () => (await view.picks()).filter((it) => /shot/.test(it)),
      ["shot.pngproject/ · New"],
    );
    await view.pick("shot.png");
    await eventually(view.tab, /^shot\.png/);
    const widths = () =>
      page.frames().map((frame) => frame.evaluate(() => document.querySelector("img")?.naturalWidth));
    await eventually(async () => (await Promise.all(widths())).includes(picture.readUInt32BE(16)), true);
    await page.locator(".tab.active").click({ button: "middle" });

    await view.command("Turnback: Restore Checkpoint");
    await view.pick(app.root);
    await view.pick("Turn 4");
    await view.answer(/Restore the files to before turn 4\?.*3 files will be written/, "Restore");
    await eventually(() => readFileSync(app.at("gbk.txt")), gbk("one"));
    assert.equal(existsSync(app.at(odd)), false);
    await view.command("View: Close All Editors");
  });

  await step(
    "removed lines are struck through as text, unless only their spacing changed",
    view,
    async () => {
      const odd = 'say("a\\"); } b { color: red } <b>';
      await turn(lib, "Begin", { "s.txt": `${odd}\nsame\n  moved\nsame too\ngone\ngone too\nlast\n` });
      await eventually(view.count, /^1 file/);
      await settle();
      await turn(lib, "Rework", { "s.txt": "new\nsame\n\tmoved\nsame too\nlast\n" });
      await view.open("s.txt");
      await eventually(view.struck, ["gone …", odd]);
      await view.screenshot("struck");
      await settle();
    },
  );

  await step("the settings move the labels, bound the marks and open diffs", view, async () => {
    await view.open("c.txt");
    configure({
      "turnback.labels": "statusBar",
      "turnback.showAtTurnEnd": "list",
      "turnback.showDiffAfterEdit": true,
      "turnback.showRemoved": false,
      "window.title": "one",
    });
    await eventually(() => page.title(), /^one/);
    await turn(lib, "Again", { "c.txt": change(TEXT, 1) });
    await eventually(view.tab, "c.txt (Pending)");
    await eventually(view.picks, /^c\.txt/);
    await keyboard.press("Escape");
    await view.open("c.txt");
    await view.goTo(1);
    await view.statusItem("keepHunk").waitFor();
    await eventually(view.added, ["ROW 1"]);
    assert.deepEqual([await view.lenses(), await view.struck()], [[], []]);

    const quiet = {
      "turnback.autoTrigger": false,
      "turnback.showAtTurnEnd": "diff",
      "turnback.showDiffAfterEdit": true,
    };
    configure({ ...quiet, "turnback.maxFileSize": 10 });
    await eventually(view.added, []);
    await eventually(view.lenses, ["Keep file | Undo file | Open diff"]);
    await turn(lib, "Quietly", { "d.txt": "d\n" });
    await eventually(view.count, /^2 files/);
    assert.equal(await view.tab(), "c.txt");
  });

  await step("a second window follows the first", view, async () => {
    const second = await editor.openWindow(lib.root);
    await eventually(second.count, /^2 files/);
    await second.command("Turnback: Keep All");
    await eventually(view.count, "");
  });
});
