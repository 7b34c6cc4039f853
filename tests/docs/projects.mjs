/** For each page whose examples run, how to make the scratch project that they speak of. */
import { execSync } from "node:child_process";
import { claudeRows, jsonLines } from "../support/agent-logs.mjs";
import { plainGit } from "../support/git.mjs";

/** Records one turn, with an `Edit` call for each set of files. */
async function turn(project, { workspace }, who, prompt, ...edits) {
  const record = (action) => workspace.record({ ...who, action });
  await record({ kind: "turnStart", prompt });
  for (const [index, files] of edits.entries()) {
    const paths = Object.keys(files).map(project.at);
    const call = { key: `${prompt} ${index}`, tool: "Edit", reach: "named", paths };
    await record({ kind: "callStart", call });
    project.write(files);
    await record({ kind: "callEnd", call });
  }
  await record({ kind: "turnEnd" });
}

const CLAUDE = { agent: "claude-code", session: "0b6f3a52-5c1e77d0" };
const CODEX = { agent: "codex", session: "019a4c1d-92e4b7a8" };

async function oneTurn(project) {
  project.write({ "src/a.ts": "one\n" });
  await turn(project, project.host(), CLAUDE, "Count on", { "src/a.ts": "one\ntwo\n" });
}

const config = (retries, timeout) => ({
  "config.js": `const retries = ${retries};\nconst timeout = ${timeout};\n`,
});

export const PROJECTS = {
  async "README.md"(project) {
    project.write(config(3, 30));
    const host = project.host();
    await turn(project, host, CLAUDE, "Retry more", config(5, 30));
    await turn(project, host, CLAUDE, "Wait longer", config(5, 60));
  },

  "docs/guide.md"(project) {
    project.write({
      ...config(3, 30),
      ".gitignore": "data/\nnode_modules/\n",
      "data/orders.csv": "1,2\n",
      "node_modules/lib/index.js": "",
    });
    const user = "git config user.name dev; git config user.email dev@example.invalid";
    execSync(`git init -q; ${user}; git add -A; git commit -qm base`, { cwd: project.root });
  },

  "docs/undo.md": () => {},
  "docs/limits.md": oneTurn,
  "docs/library.md": () => {},
  "docs/sdk.md": () => {},
  "docs/cli.md": (project) => project.write({ "notes.txt": "old\n" }),

  "docs/agents.md"(project) {
    const payload = {
      hook_event_name: "UserPromptSubmit",
      session_id: "one",
      cwd: project.root,
      prompt: "Hi",
    };
    project.write({ "payload.json": JSON.stringify(payload) });
  },

  "docs/import.md"(project) {
    const rows = claudeRows(project.root, "5c1e77d0");
    const log = [rows.prompt("Add a licence"), rows.write(project.at("LICENSE"), "MIT\n"), rows.end()];
    project.write({ "../user/.claude/projects/project/5c1e77d0.jsonl": jsonLines(log.flat()) });
  },

  async "docs/review-and-commit.md"(project) {
    let text = "const sum = (items) => items.reduce((all, item) => all + item.price, 0);\n";
    project.write({ "src/cart.js": text });
    const settings = [["init"], ["config", "user.name", "T"], ["config", "user.email", "t@example.com"]];
    for (const args of [...settings, ["add", "."], ["commit", "-m", "Start"]]) plainGit(project.root, args);
    const host = project.host();
    for (const [prompt, name, value] of [
      ["Add a total", "total", "sum(items)"],
      ["Add a count of items", "count", "items.length"],
      ["Add coupons", "discount", "total(items) * 0.9"],
    ]) {
      text += `\nfunction ${name}(items) {\n  return ${value};\n}\n`;
      await turn(project, host, CLAUDE, prompt, { "src/cart.js": text });
    }
  },

  async "docs/history.md"(project) {
    const a = (...lines) => ({ "src/a.js": ["export const options = {};", ...lines, ""].join("\n") });
    const retry = (count) => ({ "src/retry.js": `exports.tries = ${count};\n` });
    project.write({
      ...a(),
      ...retry(3),
      "package.json": JSON.stringify({ scripts: { test: "node test.js" } }),
      "test.js": 'require("assert").equal(require("./src/retry.js").tries, 3);\n',
    });
    const host = project.host();
    await turn(project, host, CLAUDE, "Add a readme", { "README.md": "# Shop\n" });
    await host.workspace.capture();
    project.write(a("let timeout = 30;"));
    await turn(
      project,
      host,
      CLAUDE,
      "Make the timeout configurable",
      a("let timeout = options.timeout;"),
      a("let timeout = options.timeout;", "let retries = ;"),
    );
    await turn(project, host, CODEX, "Explain retries", { "README.md": "# Shop\nIt retries.\n" });
    await turn(project, host, CODEX, "Simplify the retry loop", retry(1));
  },
};
