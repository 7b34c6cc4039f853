import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";

const root = new URL("../..", import.meta.url);
const page = readFileSync(new URL("docs/library.md", root), "utf8");

test("each example in the manual gives the values it shows", () => {
  const examples = [...page.matchAll(/^```js\n(.*?)^```/gms)].map(([, code]) => code);
  assert.ok(examples.length > 0);
  for (const code of examples) {
    const checked = code.replace(/^(.+); \/\/ => (.+)$/gm, "assert.deepEqual($1, $2);");
    assert.notEqual(checked, code);
    const input = `import assert from "node:assert/strict";\n${checked}`;
    const { status, stderr } = spawnSync(process.execPath, ["--input-type=module"], { cwd: root, input });
    assert.equal(status, 0, `${code}\n${stderr}`);
  }
});
