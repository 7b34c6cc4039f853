import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync, renameSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setUpAgent, until } from "../agents/driver/index.mjs";
import { eventually, setUpEditor, story } from "./driver/index.mjs";

const CART = `import { rates } from "./rates.js";

export function subtotal(items) {
  return items.reduce((sum, item) => sum + item.price, 0);
}

export function tax(amount, country) {
  const rate = rates[country];
  return amount * rate;
}

export function shipping(items) {
  return items.length > 3 ? 0 : 4.9;
}

export function total(items, country) {
  const amount = subtotal(items);
  console.log("amount", amount);
  return amount + tax(amount, country) + shipping(items);
}
`;
const QUANTITY = ["item.price, 0", "item.price * item.quantity, 0"];
const ROUNDING = [
  '  console.log("amount", amount);\n  return amount + tax(amount, country) + shipping(items);',
  "  const gross = amount + tax(amount, country) + shipping(items);\n  return Math.round(gross * 100) / 100;",
];
/** A byte order mark, mixed line ends and no final one: all that a buffer loses. */
const NOTES = `\ufeff${Array.from({ length: 20 }, (_, n) => `note ${n}${n % 3 ? "\r\n" : "\n"}`).join("")}end`;

story("the real Claude Code's work is reviewed in the real editor", async (t, step) => {
  const editor = await setUpEditor(t);
  const { agent, model, project, start, log } = await setUpAgent(t, "claude-code", {
    home: editor.home,
    project: join(editor.folder, "shop"),
    env: { TURNBACK_HOME: editor.store },
    install: false,
    files: { "src/cart.js": CART, "src/legacy.js": "// old\n", "notes.txt": NOTES },
  });
  const at = (path) => join(project, path);
  const read = (path) => (existsSync(at(path)) ? readFileSync(at(path), "utf8") : undefined);
  const cart = () => read("src/cart.js");
  const edit = (pair) => agent.edit("src/cart.js", ...pair);
  const look = { tool: "Read", input: { file_path: at("src/cart.js") } };
  let session;
  const prompt = (words, ...steps) => session.prompt(model.script([look, ...steps], words));
  const view = await editor.openWindow(project);
  const { keyboard } = view.page;

  await step("one click in the walkthrough connects the agent", view, async () => {
    await view.command("Welcome: Open Walkthrough");
    await view.pick("Get Started with Turnback");
    await view.page.getByRole("button", { name: "Connect Claude Code" }).click();
    await eventually(view.notifications, /Claude Code is connected/);
    await view.screenshot("walkthrough");
    assert.equal(existsSync(join(editor.store, "workspaces")), false, "opening a folder starts no history");
    await view.command("Notifications: Clear All Notifications");
    await view.command("View: Close All Editors");
  });

  await step("a new window knows that the agent is connected", view, async () => {
    await view.command("Turnback: Focus on Turns View");
    await Promise.all([view.page.waitForEvent("load"), view.command("Developer: Reload Window")]);
    const welcome = view.page.locator(".sidebar .welcome-view-content");
    await eventually(() => welcome.innerText(), /Claude Code is connected.*\s+Connect Codex/);
    assert.doesNotMatch(await welcome.innerText(), /Connect Claude Code/);
    await view.screenshot("connected");
  });

  await step("a turn's changes are marked, listed and counted", view, async () => {
    await view.open("src/cart.js");
    await view.command("Turnback: Focus on Turns View");
    session = await start();
    await prompt(
      "Count quantities in the subtotal, and round the total",
      edit(QUANTITY),
      edit(ROUNDING),
      agent.write("src/cart.test.js", "// to do\n"),
      agent.shell("rm src/legacy.js && sed -i 's/note 4/NOTE 4/' notes.txt"),
    );
    await eventually(view.count, "4 files to review +5 −5");
    await eventually(view.added, [
      "  return items.reduce((sum, item) => sum + item.price * item.quantity, 0);",
      ...ROUNDING[1].split("\n"),
    ]);
    await eventually(view.lenses, [
      "Keep file | Undo file | Open diff",
      "Keep | Undo | 1 removed | Turn 1",
      "Keep | Undo | 2 removed | Turn 1",
    ]);
    await eventually(view.rows, [
      "Turn 1+5 −5 · Count quantities in the subtotal, and round the total [script 0]",
      "cart.js+3 −3 · src",
      "cart.test.js+1 −0 · src · New",
      "legacy.js+0 −1 · src · Deleted",
      "notes.txt+1 −1",
    ]);
    await eventually(view.struck, [
      'console.log("amount", amount);',
      "return amount + tax(amount, country) + shipping(items);",
      "return items.reduce((sum, item) => sum + item.price, 0);",
    ]);
    await eventually(view.notifications, /Turn 1 · Edited 4 files/);
    await view.screenshot("review");
  });

  await step("removed lines are one click away", view, async () => {
    await view.clickLens(2, "2 removed");
    await eventually(() => view.page.locator(".peekview-widget .view-lines").innerText(), /console\.log/);
    await view.page
      .locator(".peekview-widget .view-overlays [class*=TextEditorDecorationType]")
      .first()
      .waitFor();
    await view.screenshot("removed");
    await keyboard.press("Escape");
    await view.page.locator(".peekview-widget").waitFor({ state: "detached" });
    await keyboard.press("Escape");
    assert.equal(cart(), CART.replace(...QUANTITY).replace(...ROUNDING));
  });

  await step("a hunk is undone, redone and kept", view, async () => {
    await view.clickLens(2, "Undo");
    await eventually(cart, CART.replace(...QUANTITY));
    await eventually(view.lenses, ["Keep | Undo | 1 removed | Turn 1"]);
    await view.command("Turnback: Redo");
    await view.answer(/Bring back what was undone/, "Redo");
    await eventually(cart, CART.replace(...QUANTITY).replace(...ROUNDING));
    await eventually(async () => (await view.lenses()).length, 3);
    const { mtimeMs } = statSync(at("src/cart.js"));
    await view.clickLens(1, "Keep");
    await eventually(view.added, ROUNDING[1].split("\n"));
    assert.equal(statSync(at("src/cart.js")).mtimeMs, mtimeMs);
  });

  await step("undo in the tree restores exact bytes, with the file open", view, async () => {
    await view.open("notes.txt");
    await eventually(view.added, ["NOTE 4"]);
    assert.deepEqual(await view.conflicts(), []);
    await view.clickInRow("notes.txt", "Undo");
    await view.answer(/Undo the changes to notes.txt/, "Undo");
    await eventually(() => read("notes.txt"), NOTES);
    await eventually(view.rows, /notes.txt.* Undone/);
    await view.clickInRow("legacy.js", "Undo");
    await view.answer(/Will be created/, "Undo");
    await eventually(() => read("src/legacy.js"), "// old\n");
  });

  const kept = CART.replace(...QUANTITY).replace(...ROUNDING);
  await step("an edit after Keep is pending on its own, and the agent hears of the undos", view, async () => {
    await view.command("Turnback: Keep All");
    await eventually(view.count, "");
    await view.open("src/cart.js");
    await prompt("Default to one", edit(["* item.quantity", "* (item.quantity ?? 1)"]));
    assert.match(JSON.stringify(model.requests.at(-1)), /The user undid changes[^}]*notes\.txt/);
    await eventually(view.count, "1 file to review +1 −1");
    await view.command("Turnback: Diff Current File");
    await eventually(
      () => view.page.locator(".editor.original .view-lines").innerText(),
      /price\s\*\sitem\.quantity/,
    );
    await eventually(view.lenses, ["Keep | Undo | 1 removed | Turn 2"]);
    assert.deepEqual(await view.struck(), []);
    await view.screenshot("diff");
    await view.clickLens(0, "Undo");
    await eventually(cart, kept);
    await view.command("View: Close All Editors");
  });

  await step("with unsaved typing, undo asks first and the typing survives", view, async () => {
    await view.open("src/cart.js");
    await prompt("Ship for less", edit(["4.9", "3.9"]));
    await eventually(view.added, ["  return items.length > 3 ? 0 : 3.9;"]);
    await view.goTo(1);
    await keyboard.insertText("let mine;\n");
    await eventually(view.text, /^let mine/m);
    await eventually(view.added, ["  return items.length > 3 ? 0 : 3.9;"]);
    await view.clickLens(0, "Undo");
    await view.answer(/src\/cart.js has unsaved typing/, "Cancel");
    assert.equal(cart(), kept.replace("4.9", "3.9"));
    await view.clickLens(0, "Undo");
    await view.answer(/unsaved typing/, "Save and continue");
    await eventually(cart, `let mine;\n${kept}`);
    await eventually(view.text, /^(?=[\s\S]*let mine)[\s\S]*4\.9/);
  });

  await step("a comment reaches the agent at its next prompt, with its line", view, async () => {
    const thread = view.page.locator(".review-widget");
    await view.goTo(14);
    await view.command("Comments: Add Comment on Current Selection");
    await thread.locator(".monaco-editor.focused").waitFor();
    await keyboard.insertText("Take the fee from the settings");
    await thread.getByRole("button", { name: "Comment for the Agent" }).click();
    await eventually(() => thread.innerText(), /Not sent yet[\s\S]*Take the fee from the settings/);
    await view.statusItem("copyComments").waitFor();
    await view.screenshot("comment");
    await prompt("Go on");
    const told = JSON.stringify(model.requests.at(-1));
    assert.match(told, /Take the fee from the settings/);
    await view.statusItem("copyComments").waitFor({ state: "detached" });
    await view.command("View: Close All Editors");
    await view.open("src/cart.js");
  });

  await step("a save during a long command is the user's", view, async () => {
    const gate = join(editor.folder, "gate");
    const wait = `touch ${gate}; while [ -e ${gate} ]; do sleep 0.1; done; echo built > out.txt`;
    const turn = prompt("Build it", agent.shell(wait));
    await until(() => existsSync(gate));
    await view.goTo(1);
    await keyboard.insertText("let meanwhile;\n");
    await keyboard.press("Control+s");
    await eventually(
      () =>
        log()
          .at(-1)
          .outside.map(({ path }) => path),
      ["src/cart.js"],
    );
    renameSync(gate, `${gate}.open`);
    await turn;
    await eventually(view.count, "1 file to review +1 −0");
    await view.command("Turnback: Undo All");
    await view.answer(/1 file will be written out.txt/, "Undo");
    await eventually(() => read("out.txt"), undefined);
    assert.equal(cart(), `let meanwhile;\nlet mine;\n${kept}`);
    await session.close();
  });

  await step("a reload loses nothing, and writes nothing", view, async () => {
    session = await start();
    await prompt("Ship free sooner", edit(["> 3", "> 2"]));
    await session.close();
    const before = cart();
    await Promise.all([view.page.waitForEvent("load"), view.command("Developer: Reload Window")]);
    await eventually(view.count, "1 file to review +1 −1");
    await eventually(view.added, ["  return items.length > 2 ? 0 : 4.9;"]);
    assert.equal(cart(), before);
    await view.clickLens(0, "Undo");
    await eventually(cart, before.replace("> 2", "> 3"));
    await view.page.close();
  });

  await step(
    "with the editor closed and the extension's folder gone, turns are still recorded",
    view,
    async () => {
      const extensions = join(editor.server.data, "extensions");
      const installed = join(
        extensions,
        readdirSync(extensions).find((name) => name.startsWith("turnback")),
      );
      renameSync(installed, `${editor.folder}/away`);
      session = await start();
      await prompt("Add a readme", agent.write("README.md", "# Shop\n"));
      await session.close();
      renameSync(`${editor.folder}/away`, installed);
      // As an update leaves it.
      writeFileSync(join(installed, "cli/BUILD"), "9.0.0+abc");
      const next = await editor.openWindow(project);
      await eventually(next.count, "1 file to review +1 −0");
      assert.equal(await next.notifications(), "");

      const settings = readFileSync(join(editor.home, ".claude/settings.json"), "utf8");
      await eventually(() => readFileSync(join(editor.store, "cli/turnback.cjs"), "utf8"), /9\.0\.0\+abc/);
      session = await start();
      await prompt("Add a licence", agent.write("LICENSE", "MIT\n"));
      await eventually(next.count, "2 files to review +2 −0");
      assert.equal(readFileSync(join(editor.home, ".claude/settings.json"), "utf8"), settings);

      await next.command("Turnback: Disconnect an Agent");
      await next.pick("Claude Code");
      await eventually(next.notifications, /no longer recorded/);
      assert.doesNotMatch(readFileSync(join(editor.home, ".claude/settings.json"), "utf8"), /turnback/);
    },
  );
});
