import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { installed, REPOSITORY } from "../../support/install.mjs";
import { scratch } from "../../support/scratch.mjs";
import { compile } from "./driver/compile.mjs";

const VALID = {
  "paseo-plugin.json": '{ "id": "sample", "requirements": { "paseo": ">=0.8.0" } }',
  "index.server.ts": "export default () => () => {};",
  "index.client.tsx": "export default () => () => {};",
};

test("the stand-in refuses what Paseo refuses", async (t) => {
  await compile(scratch(t, VALID).root);
  const faults = [
    [{ "paseo-plugin.json": '{ "id": "sample" }' }, /before 0\.8/],
    [{ "paseo-plugin.json": '{ "id": "sample", "description": "" }' }, /Unknown manifest keys/],
    [{ "index.server.ts": 'import "./helper.js";', "helper.js": "" }, /not available/],
    [{ "index.server.ts": 'import "react";' }, /not available/],
    [{ "index.server.ts": 'import "./server/a.wasm";', "server/a.wasm": "" }, /No loader/],
    [{ "index.server.ts": "export default import.meta.url;" }, /import\.meta/],
    [{ "index.server.ts": "export default await 1;" }, /Top-level await/],
    [{ "index.client.tsx": 'import "node:fs";' }, /not available/],
    [{ "index.client.tsx": 'import "./shared/a.js";', "shared/a.js": 'import "react";' }, /not available/],
    [{ "index.client.tsx": "export default class {}" }, /class/],
  ];
  for (const [files, message] of faults)
    await assert.rejects(compile(scratch(t, { ...VALID, ...files }).root), message);
});

// React Native brings hundreds of packages, so its types are checked here and not with the rest.
test("the client fits React Native's types, with no DOM", () => {
  installed("react-native-0.81.5", "--legacy-peer-deps", "react-native@0.81.5");
  const tsc = join(REPOSITORY, "node_modules/typescript/bin/tsc");
  const { status, stdout } = spawnSync(process.execPath, [tsc, "-p", "plugin-paseo/client"], {
    cwd: REPOSITORY,
    encoding: "utf8",
  });
  assert.deepEqual({ status, stdout }, { status: 0, stdout: "" });
});
