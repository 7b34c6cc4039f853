import assert from "node:assert/strict";
import { scratch } from "./scratch.mjs";

/** Thirty numbered lines, with some of them replaced. */
export const lines = (changed) =>
  Array.from({ length: 30 }, (_, index) => `${changed[index + 1] ?? `line ${index + 1}`}\n`).join("");

/** A project in which one file had the first version, and a turn wrote each of the others. */
export function history(t, path, [first, ...later], prepare = () => {}) {
  const project = scratch(t, first === undefined ? {} : { [path]: first });
  let turns = 0;
  const turn = (input) =>
    project.cli(["run", "-m", `prompt ${++turns}`, "--", "/bin/sh", "-c", `cat > ${path}`], { input });
  prepare(project);
  for (const text of later) turn(text);
  return Object.assign(project, {
    turn,
    statuses: () =>
      project
        .log()
        .map(({ status }) => status)
        .join(" "),
    /** Runs a command, checks its exit status and what the file then holds, and gives its output. */
    expect(status, command, text) {
      const result = project.cli(command.split(" "));
      assert.equal(result.status, status, result.stdout + result.stderr);
      if (text !== undefined) assert.equal(project.read(path), text);
      return result.stdout;
    },
  });
}
