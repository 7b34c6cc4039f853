import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";

/** Runs the named benchmarks of tests/bench, or all, one at a time. Fails if one fails or misses a target. */
const SUFFIX = ".bench.mjs";
const known = readdirSync("tests/bench")
  .filter((file) => file.endsWith(SUFFIX))
  .map((file) => file.slice(0, -SUFFIX.length))
  .sort();
const asked = process.argv.slice(2);
const unknown = asked.filter((name) => !known.includes(name));
if (unknown.length > 0) {
  console.error(`No benchmark is named ${unknown.join(", ")}. There are: ${known.join(", ")}.`);
  process.exit(2);
}

const failed = (asked.length > 0 ? asked : known).filter(
  (name) => spawnSync(process.execPath, [`tests/bench/${name}${SUFFIX}`], { stdio: "inherit" }).status !== 0,
);
if (failed.length > 0) {
  console.error(`\nFailed or missed a target: ${failed.join(", ")}`);
  process.exit(1);
}
