import { readdirSync } from "node:fs";
import { run } from "./shell.mjs";
import { setUpToolchain, WASM_TARGET } from "./toolchain.mjs";

/** With no argument, runs all that needs no browser or host. With one, the tests in tests/hosts/NAME. */
const host = process.argv[2];

function testFiles(folder: string): string[] {
  return readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((path) => path.endsWith(".test.mjs") && !path.startsWith("hosts"))
    .map((path) => `${folder}/${path}`)
    .sort();
}

const nodeTest = ["--test", "--test-reporter=spec"];
if (host) {
  run(process.execPath, ...nodeTest, "--test-concurrency=1", ...testFiles(`tests/hosts/${host}`));
} else {
  setUpToolchain();
  run("cargo", "test", "--locked", "--workspace", "--exclude", "turnback-wasm-*");
  run("cargo", "test", "--locked", "--target", WASM_TARGET, "-p", "turnback-wasm-diff");
  run(process.execPath, ...nodeTest, "--test-concurrency=2", ...testFiles("tests"));
}
