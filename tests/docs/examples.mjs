/** Reads the examples out of a page of the manual, and runs them as a reader would. */
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { REPOSITORY } from "../support/install.mjs";
import { CLI } from "../support/scratch.mjs";

export const read = (path) => readFileSync(join(REPOSITORY, path), "utf8");

export const PAGES = [
  "README.md",
  ...readdirSync(join(REPOSITORY, "docs"))
    .filter((name) => name.endsWith(".md"))
    .map((name) => `docs/${name}`),
];

export function examplesIn(page) {
  const text = read(page);
  return [...text.matchAll(/^```(\w*)\n(.*?)^```/gms)].map(({ 1: language, 2: code, index }) => ({
    language,
    code,
    line: text.slice(0, index).split("\n").length,
  }));
}

/** Installs Turnback beside a scratch project, for a user whose home folder is scratch too. */
export function readerAt({ folder, root, home }) {
  const [bin, user] = ["bin", "user"].map((name) => join(folder, name));
  for (const path of [bin, user, join(folder, "node_modules")]) mkdirSync(path, { recursive: true });
  symlinkSync(CLI, join(bin, "turnback"));
  symlinkSync(REPOSITORY, join(folder, "node_modules/turnback"));
  const PATH = [bin, dirname(process.execPath), process.env.PATH].join(delimiter);
  const env = { PATH, HOME: user, TMPDIR: folder, TURNBACK_HOME: home, npm_config_update_notifier: "false" };
  return (program, args, input) => {
    const { status, stdout, stderr } = spawnSync(program, args, { cwd: root, env, input, encoding: "utf8" });
    assert.equal(status, 0, `${input ?? args.at(-1)}\n${stdout}${stderr}`);
    return stdout;
  };
}

const timeless = (text) => text.replace(/\d{4}-\d\d-\d\d \d\d:\d\d/g, "TIME");

/** By the language of the fence. Each is given the code, and a function that runs a program and expects 0. */
export const RUNNERS = {
  /** A line `expression; // => value` is checked. */
  js(code, run) {
    const checked = code.replace(/^(.+); \/\/ => (.+)$/gm, "assert.deepEqual($1, $2);");
    assert.notEqual(checked, code, "the example shows no value");
    run(process.execPath, ["--input-type=module"], `import assert from "node:assert/strict";\n${checked}`);
  },

  /** Each `$ command` prints, among others, the lines under it. */
  console(code, run) {
    assert.match(code, /^\$ /);
    for (const step of code.split(/^\$ /m).slice(1)) {
      const [command, ...shown] = step.split("\n");
      const printed = run("/bin/sh", ["-c", command]);
      assert.ok(timeless(printed).includes(timeless(shown.join("\n"))), `${command} printed:\n${printed}`);
    }
  },

  /** Each line succeeds. Those for the checkout would run these very tests, so they only have to exist. */
  sh(code, run) {
    const { scripts, bin } = JSON.parse(read("package.json"));
    for (const line of code.split("\n").filter(Boolean)) {
      const [, script] = /^npm (?:run )?([\w:-]+)/.exec(line) ?? [];
      if (script) assert.ok(script === "link" ? bin.turnback : scripts[script], line);
      else run("/bin/sh", ["-c", line]);
    }
  },

  json: (code) => void JSON.parse(code),
};
