/** The packaged extension in the real editor: how long it takes to activate, and to mark an edit. */
import { execSync } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { eventually, setUpEditor } from "../hosts/vscode/driver/index.mjs";
import { scratch } from "../support/scratch.mjs";
import { sdkHost } from "../support/sdk-host.mjs";
import { Table } from "./table.mjs";
import { median } from "./timing.mjs";

const STARTS = 5;
const EDITS = 15;
const SIZES = [200, 20_000];

const cleanUps = [];
const t = { after: (cleanUp) => cleanUps.unshift(cleanUp) };
const textOf = (lines, edit = "none") =>
  Array.from(
    { length: lines },
    (_, line) => `setting_${line} = ${line % 100 === 5 ? `edit_${edit}_` : line * 7919}\n`,
  ).join("");

/** VS Code's own figure, which covers loading the code and running `activate`. */
async function activation(editor, root) {
  const view = await editor.openWindow(root);
  await eventually(view.count, /to review/);
  await view.command("Developer: Show Running Extensions");
  const row = view.page.locator(".runtime-extensions-editor .extension", { hasText: "Turnback" });
  const [ms] = /\d+/.exec(await row.locator(".activation-time").innerText());
  await view.page.close();
  return Number(ms);
}

/** Notes when the page first shows the word, and when its line is marked. */
function watchFor(word) {
  const times = {};
  window.watched = new Promise((resolve) => {
    const observer = new MutationObserver(() => {
      const line = [...document.querySelectorAll(".editor-instance .view-line")].find((it) =>
        it.textContent.includes(word),
      );
      if (!line) return;
      times.text ??= Date.now();
      const marks = [...document.querySelectorAll(".view-overlays [class*=TextEditorDecorationType]")];
      if (!marks.some((mark) => mark.parentElement.style.top === line.style.top)) return;
      observer.disconnect();
      resolve({ ...times, marks: Date.now() });
    });
    observer.observe(document.querySelector(".editor-instance"), { subtree: true, childList: true });
  });
}

/** Each edit is recorded by another process, to a file that is open and has no marks. */
async function marking(view, project, host, lines) {
  const path = `${lines}.txt`;
  await view.open(path);
  const samples = [];
  for (let edit = 0; edit < EDITS; edit++) {
    await host.review.keep({ scope: { kind: "pending" } });
    await eventually(view.added, []);
    await host.beginTurn("one", "Edit it");
    const end = await host.beginCall("one", { kind: "write", path });
    const text = textOf(lines, edit);
    await view.page.evaluate(watchFor, `edit_${edit}_`);
    // Out of step with the extension's polling and the editor's throttling.
    await sleep(600 + edit * 7);
    const wroteAt = Date.now();
    project.write({ [path]: text });
    await end();
    const times = await view.page.evaluate(() => window.watched);
    samples.push({ text: times.text - wroteAt, marks: times.marks - wroteAt });
    await host.endTurn("one");
  }
  return samples;
}

execSync("npx tsx plugin-vscode/build.mts", { stdio: ["ignore", "ignore", "inherit"] });
try {
  const editor = await setUpEditor(t, { settings: { "turnback.autoTrigger": false } });
  const project = scratch(t, Object.fromEntries(SIZES.map((lines) => [`${lines}.txt`, textOf(lines)])));
  const host = sdkHost(project.root, editor.store);
  t.after(host.close);
  for (let turn = 0; turn < 100; turn++)
    await host.shellTurn(() => project.write({ [`old/${turn}.txt`]: textOf(200) }));

  const table = new Table("VS Code extension, in code-server (medians)");
  const starts = [];
  for (let start = 0; start < STARTS; start++) starts.push(await activation(editor, project.root));
  table.under("activation, 100 turns pending", { ours: median(starts), limit: 100 });

  const view = await editor.openWindow(project.root);
  await eventually(view.count, /to review/);
  for (const lines of SIZES) {
    const samples = await marking(view, project, host, lines);
    const name = `${lines.toLocaleString("en")} lines, ${lines / 100} hunks`;
    table.under(`write to marks, ${name}`, { ours: median(samples.map(({ marks }) => marks)), limit: 200 });
    table.under("  of which VS Code reloading the text", { ours: median(samples.map(({ text }) => text)) });
  }
  table.print();
} finally {
  for (const cleanUp of cleanUps) await cleanUp();
}
