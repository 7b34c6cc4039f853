import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { join } from "node:path";
import { test } from "node:test";
import { REPOSITORY } from "../support/install.mjs";

test("the bundles require only packages that an install provides", () => {
  const manifest = JSON.parse(readFileSync(join(REPOSITORY, "package.json"), "utf8"));
  const provided = Object.keys({
    ...manifest.dependencies,
    ...manifest.optionalDependencies,
    ...manifest.peerDependencies,
  });
  const dist = join(REPOSITORY, "bindings/dist");
  const required = readdirSync(dist)
    .filter((name) => name.endsWith(".cjs"))
    .flatMap((name) => [...readFileSync(join(dist, name), "utf8").matchAll(/\brequire\("([^"]+)"\)/g)])
    .map(([, specifier]) => specifier);
  assert.ok(required.includes("libsql"));
  const isProvided = (specifier) =>
    isBuiltin(specifier) || provided.some((name) => `${specifier}/`.startsWith(`${name}/`));
  assert.deepEqual(
    required.filter((specifier) => !isProvided(specifier)),
    [],
  );
});
