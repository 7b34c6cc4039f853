import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { REPOSITORY } from "./support/install.mjs";
import { CLI, scratch } from "./support/scratch.mjs";

const read = (path) => readFileSync(join(REPOSITORY, path), "utf8");
const blocksIn = (path, language) =>
  [...read(path).matchAll(new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\``, "gms"))].map(([, code]) => code);
const PAGES = [
  "README.md",
  ...readdirSync(join(REPOSITORY, "docs"))
    .filter((name) => name.endsWith(".md"))
    .map((name) => `docs/${name}`),
];

for (const page of ["docs/library.md", "docs/sdk.md"]) {
  test(`each example in ${page} gives the values it shows`, (t) => {
    const { env, folder } = scratch(t);
    const examples = blocksIn(page, "js");
    assert.ok(examples.length > 0);
    for (const code of examples) {
      const checked = code.replace(/^(.+); \/\/ => (.+)$/gm, "assert.deepEqual($1, $2);");
      assert.notEqual(checked, code);
      const input = `import assert from "node:assert/strict";\n${checked}`;
      const options = { cwd: REPOSITORY, env: { ...env, TMPDIR: folder }, input };
      const { status, stderr } = spawnSync(process.execPath, ["--input-type=module"], options);
      assert.equal(status, 0, `${code}\n${stderr}`);
    }
  });
}

test("the terminal session in docs/cli.md prints the lines it shows", (t) => {
  const { root, env } = scratch(t, { "notes.txt": "old\n" });
  const steps = blocksIn("docs/cli.md", "console")[0]
    .split(/^\$ turnback /m)
    .slice(1);
  assert.ok(steps.length > 0);
  for (const [command, ...shown] of steps.map((step) => step.split("\n"))) {
    const { status, stdout } = spawnSync("/bin/sh", ["-c", `"$0" "$1" ${command}`, process.execPath, CLI], {
      cwd: root,
      env,
      encoding: "utf8",
    });
    assert.equal(status, 0, command);
    assert.ok(stdout.includes(shown.join("\n")), stdout);
  }
});

test("every link leads somewhere, and every command named exists", (t) => {
  const help = scratch(t).cli(["--help"]).stdout;
  for (const page of PAGES) {
    for (const [, target] of read(page).matchAll(/\]\((?!https?:|#)([^)#]+)/g)) {
      assert.ok(existsSync(join(REPOSITORY, dirname(page), target)), `${page} links to ${target}`);
    }
    for (const [, command] of read(page).matchAll(/(?:`|^|\$ )turnback ([a-z-]+)/gm)) {
      assert.match(help, new RegExp(`^  ${command}\\b`, "m"), `${page} names ${command}`);
    }
  }
});
