/** code-server lets an extension use any proposed API, so the tests that run in it cannot vouch for this. */
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { REPOSITORY } from "../support/install.mjs";

const PLUGIN = join(REPOSITORY, "plugin-vscode");
const json = (...path) => JSON.parse(readFileSync(join(...path), "utf8"));
const manifest = json(PLUGIN, "package.json");

/** Whatever is not listed fails, so that someone looks it up before it ships. */
const STABLE = {
  contributes:
    "colors commands configuration configurationDefaults keybindings menus submenus views viewsContainers viewsWelcome walkthroughs",
  menus:
    "commandPalette comments/comment/context comments/comment/title comments/commentThread/context editor/context editor/title explorer/context scm/title view/item/context view/title",
  viewsContainers: "activitybar panel",
  views: "id name icon when",
  viewsWelcome: "view contents when",
};

function proposedIn({ enabledApiProposals, enableProposedApi, contributes }) {
  const keysOf = (items) => items.flatMap(Object.keys);
  const submenus = contributes.submenus.map(({ id }) => id);
  const used = {
    contributes: Object.keys(contributes),
    menus: Object.keys(contributes.menus).filter((menu) => !submenus.includes(menu)),
    viewsContainers: Object.keys(contributes.viewsContainers),
    views: keysOf(Object.values(contributes.views).flat()),
    viewsWelcome: keysOf(contributes.viewsWelcome),
  };
  return [
    ...(enabledApiProposals || enableProposedApi ? ["enabledApiProposals"] : []),
    ...Object.entries(used).flatMap(([place, keys]) =>
      keys.filter((key) => !STABLE[place].split(" ").includes(key)),
    ),
  ];
}

/** The ways around the declarations. */
const EVASIONS =
  /\bas (any|unknown|never)\b|[:<] ?any\b|@ts-|declare module|vscode\.proposed|Object\.assign|Reflect\.|require\("vscode"\)|\* as \w+ from "vscode"/;

function compile(t, ...sources) {
  mkdirSync(join(REPOSITORY, ".cache"), { recursive: true });
  const folder = mkdtempSync(join(REPOSITORY, ".cache/types-"));
  t.after(() => rmSync(folder, { recursive: true }));
  for (const [index, source] of sources.entries()) writeFileSync(join(folder, `${index}.ts`), source);
  const include = sources.length ? ["*.ts"] : ["../../plugin-vscode/src", "../../bindings/src/**/*.d.ts"];
  writeFileSync(join(folder, "tsconfig.json"), JSON.stringify({ extends: "../../tsconfig.json", include }));
  const typescript = join(REPOSITORY, "node_modules/typescript");
  const tsc = join(typescript, json(typescript, "package.json").bin.tsc);
  return spawnSync(process.execPath, [tsc, "-p", folder], { encoding: "utf8" });
}

test("the manifest uses no proposed menu or contribution", () => {
  assert.deepEqual(proposedIn(manifest), []);
  const bad = structuredClone(manifest);
  bad.enabledApiProposals = ["editorInsets"];
  bad.contributes.menus["diffEditor/gutter/hunk"] = [];
  bad.contributes.viewsWelcome[0].enablement = "true";
  assert.deepEqual(proposedIn(bad), ["enabledApiProposals", "diffEditor/gutter/hunk", "enablement"]);
});

test("the code compiles against the stable API of the oldest VS Code it claims", (t) => {
  assert.equal(
    manifest.engines.vscode,
    `^${json(REPOSITORY, "node_modules/@types/vscode/package.json").version}`,
  );
  const own = compile(t);
  assert.equal(own.status, 0, own.stdout + own.stderr);
  const proposed = compile(t, 'import { window } from "vscode";\nwindow.createWebviewTextEditorInset;');
  assert.match(proposed.stdout, /'createWebviewTextEditorInset' does not exist/);
});

test("no source gets around those declarations", () => {
  const files = readdirSync(join(PLUGIN, "src"), { recursive: true }).filter((path) => path.endsWith(".ts"));
  assert.ok(files.includes("extension.ts"));
  for (const file of files)
    assert.doesNotMatch(readFileSync(join(PLUGIN, "src", file), "utf8"), EVASIONS, file);
  assert.match("(window as any).registerQuickDiffProvider", EVASIONS);
});
