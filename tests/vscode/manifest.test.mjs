import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

const text = (path) => readFileSync(new URL(`../../${path}`, import.meta.url), "utf8");
const manifest = text("plugin-vscode/package.json");
const { commands, menus, keybindings, configuration } = JSON.parse(manifest).contributes;

test("every string of the manifest is there in English and in Chinese", () => {
  const used = [...new Set([...manifest.matchAll(/"%([\w.]+)%"/g)].map(([, key]) => key))].sort();
  const chinese = JSON.parse(text("plugin-vscode/package.nls.zh-cn.json"));
  assert.deepEqual(Object.keys(JSON.parse(text("plugin-vscode/package.nls.json"))).sort(), used);
  assert.deepEqual(Object.keys(chinese).sort(), used);
  for (const [key, words] of Object.entries(chinese)) assert.match(words, /\p{Script=Han}/u, key);
});

test("menus and keys name only declared commands, and keys need a pending change", () => {
  const declared = commands.map(({ command }) => command);
  const named = [...Object.values(menus).flat(), ...keybindings].flatMap(({ command }) => command ?? []);
  assert.deepEqual(
    named.filter((command) => !declared.includes(command)),
    [],
  );
  for (const { key, mac, when } of keybindings) {
    assert.match(when, /^turnback\.(onHunk|hasPending) && [^|]+$/);
    assert.doesNotMatch(`${key} ${mac}`, /tab|escape|enter/);
  }
});

test("the extension has the package's version, and the manual has every setting", () => {
  assert.equal(JSON.parse(manifest).version, JSON.parse(text("package.json")).version);
  for (const name of Object.keys(configuration.properties))
    assert.ok(text("docs/vscode.md").includes(name), name);
});
