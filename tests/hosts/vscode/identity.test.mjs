// Commands act on what the user sees, and messages say only what is true.
import assert from "node:assert/strict";
import { existsSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { plainGit } from "../../support/git.mjs";
import { scratch } from "../../support/scratch.mjs";
import { sdkHost } from "../../support/sdk-host.mjs";
import { eventually, setUpEditor, story } from "./driver/index.mjs";

const TEXT = Array.from({ length: 24 }, (_, index) => `row ${index + 1}\n`).join("");
const change = (...rows) => rows.reduce((all, row) => all.replace(`row ${row}\n`, `ROW ${row}\n`), TEXT);

story("two named folders, reviewed out of order", async (t, step) => {
  const editor = await setUpEditor(t);
  const web = scratch(t, Object.fromEntries([..."abcdefgh"].map((name) => [`${name}.txt`, TEXT])));
  const api = scratch(t, { "z.txt": TEXT });
  const git = (...args) =>
    plainGit(web.root, ["-c", "user.name=T", "-c", "user.email=t@example.com", ...args]);
  for (const args of [
    ["init", "-q"],
    ["add", "."],
    ["commit", "-qm", "Start"],
  ])
    git(...args);
  const file = join(editor.folder, "both.code-workspace");
  const folders = [
    { path: web.root, name: "Web" },
    { path: api.root, name: "API" },
  ];
  writeFileSync(file, JSON.stringify({ folders }));
  const hosts = new Map([web, api].map((project) => [project, sdkHost(project.root, editor.store)]));
  t.after(() => Promise.all([...hosts.values()].map((host) => host.close())));
  async function turn(project, prompt, ...calls) {
    const host = hosts.get(project);
    await host.beginTurn("one", prompt);
    for (const call of calls) {
      const end = await host.beginCall("one", { kind: "shell" });
      typeof call === "function" ? call() : project.write(call);
      await end();
    }
    await host.endTurn("one");
  }

  await turn(web, "Shout", { "a.txt": change(1, 12), "b.txt": change(5), "c.txt": change(7) });
  const view = await editor.openWindow(file);
  const { page } = view;
  const { keyboard } = page;
  const dialog = page.locator(".monaco-dialog-box");
  const place = async () =>
    `${await view.tab()} ${/\d+/.exec(await page.locator('[id="status.editor.selection"]').innerText())}`;
  const keepAll = async () => {
    await view.command("Turnback: Keep All");
    await eventually(view.count, "");
  };

  await step("Next Change begins on line 1, and goes on from a file that is done", view, async () => {
    await eventually(view.count, /^3 files/);
    await view.open("a.txt");
    await eventually(view.added, ["ROW 1", "ROW 12"]);
    await keyboard.press("Shift+Alt+N");
    for (const expected of ["a.txt 12", "b.txt 5"]) {
      await keyboard.press("Shift+Alt+N");
      await eventually(place, expected);
    }
    await view.statusItem("keepHunk").click();
    await eventually(view.count, /^2 files/);
    await view.command("Turnback: Next Change");
    await eventually(place, "c.txt 7");
  });

  await step("a diff of all files is back after a reload", view, async () => {
    await view.command("View: Close All Editors");
    await view.command("Turnback: Open All Pending Changes");
    const shown = () => page.locator(".multiDiffEntry .view-lines").allInnerTexts();
    await eventually(shown, /ROW\s12/);
    await Promise.all([page.waitForEvent("load"), view.command("Developer: Reload Window")]);
    await eventually(view.count, /^2 files/);
    await eventually(shown, /ROW\s12/);
    await view.command("View: Close All Editors");
  });

  await step("messages name their folder, and Cancel ends Undo All", view, async () => {
    await turn(api, "Shout too", { "z.txt": change(3) });
    await eventually(view.notifications, /API: Turn 1 · Edited 1 file/);
    await view.command("Turnback: Undo All");
    await view.answer(/Web: Undo these changes\?/, "Cancel");
    await view.command("Turnback: Show Changes");
    await eventually(view.picks, /z\.txtAPI\//);
    assert.equal(await dialog.count(), 0);
    await keyboard.press("Escape");
    await keepAll();
  });

  await step("typing in a file that the agent renamed is not saved into the undo's way", view, async () => {
    await view.open("d.txt");
    await keyboard.insertText("mine\n");
    await turn(web, "Rename", () => renameSync(web.at("d.txt"), web.at("moved.txt")));
    await eventually(view.count, /^1 file/);
    await view.command("Turnback: Undo All");
    await view.answer(/2 files will be written/, "Undo");
    await eventually(() => [web.read("d.txt"), existsSync(web.at("moved.txt"))], [TEXT, false]);
    await view.open("d.txt");
    await view.command("File: Save");
    await eventually(() => web.read("d.txt"), `mine\n${TEXT}`);
  });

  await step("a pending file that the user renames keeps its marks", view, async () => {
    await turn(web, "Shout once more", { "g.txt": change(6) });
    await view.open("g.txt");
    await view.command("File: Reveal Active File in Explorer View");
    await keyboard.press("F2");
    await page.locator(".explorer-item input").fill("own.txt");
    await keyboard.press("Enter");
    await eventually(view.tab, "own.txt");
    await eventually(view.added, ["ROW 6"]);
    await view.clickLens(0, "Undo");
    await eventually(() => web.read("own.txt"), TEXT);
  });

  await step("typing under a hunk strikes out only the agent's line", view, async () => {
    await turn(web, "Two lines", { "e.txt": change(3, 4) });
    await view.open("e.txt");
    await view.goTo(5);
    await keyboard.insertText("my ");
    await eventually(view.text, /my row 5/);
    await view.command("File: Save");
    await eventually(() => web.read("e.txt"), /my row 5/);
    await eventually(view.struck, ["row 3", "row 4"]);
  });

  await step("a conflict's lines stay apart in the dialog", view, async () => {
    web.write({ "e.txt": change(3, 4).replaceAll("ROW", "MINE") });
    await eventually(view.text, /MINE 3/);
    await view.command("Turnback: Undo File");
    await eventually(() => dialog.innerText(), /│ MINE 3\n│ MINE 4\n[\s\S]*│ row 3\n│ row 4/);
    await view.screenshot("conflict-lines");
    await view.answer(/Nothing has been written/, "Cancel");
    await keepAll();
  });

  await step(
    "a second draft replaces the first, and lists only the turns that are staged",
    view,
    async () => {
      git("commit", "-qam", "So far");
      const box = () => page.locator(".scm-editor .view-lines").innerText();
      const draft = async () => {
        await view.command("Turnback: Draft Commit Message");
        await view.pick(web.root);
      };
      await turn(web, "Raise the top", { "f.txt": change(2) });
      git("add", "f.txt");
      await turn(web, "Raise the foot", { "f.txt": change(2, 20) });
      await eventually(view.count, "1 file to review +2 −2");
      await keepAll();
      await draft();
      await eventually(box, /^Raise\sthe\stop\s+Files:\sf.txt$/);
      git("commit", "-qm", "The top");
      await draft();
      await eventually(box, /^Raise\sthe\sfoot\s+Files:\sf.txt$/);
    },
  );

  await step("an agent that was never connected is not said to be disconnected", view, async () => {
    await view.command("Turnback: Disconnect an Agent");
    await view.pick("Codex");
    await eventually(view.notifications, /Codex was not connected/);
    await view.command("Turnback: Connect an Agent");
    await view.pick("Gemini");
    await eventually(view.notifications, /Gemini.* is connected/);
  });
});
