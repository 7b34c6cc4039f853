/** The turns that the review views are timed on, and how their first paint is seen. */
import { formatPatch, structuredPatch } from "diff";
import { changedPairs, RELEASES } from "./releases.mjs";

const pairs = Object.keys(RELEASES).flatMap((name) =>
  changedPairs(name).map(({ path, before, after }, index) => ({
    path: `${name}/${index}/${path}`,
    before: `${before}`,
    after: `${after}`,
  })),
);
const sources = pairs.filter(({ path, after }) => /\.[jt]s$/.test(path) && !/^.{500}/m.test(after));

/** Real files and their next releases, end to end. */
function longFile(lines) {
  const file = { path: "long.js", before: "", after: "" };
  for (let index = 0, count = 0; count < lines; index++) {
    const { before, after } = sources[index];
    file.before += before;
    file.after += after;
    count += after.split("\n").length - 1;
  }
  return file;
}

const long = longFile(100_000);
const wide = long.after.replace(/\s+/g, " ").slice(0, 1_000_000);
export const CASES = {
  "10-file turn": { files: sources.slice(0, 10) },
  "100,000-line file, edited": { files: [long], target: 2 },
  "100,000-line file, new": { files: [{ path: long.path, after: long.after }], target: 2 },
  "1,000-file turn": { files: sources.slice(0, 1000), target: 2 },
  "1 MB line": { files: [{ path: "wide.js", before: wide, after: wide.replaceAll("const", "let") }] },
};
if (sources.length < 1000) throw new Error(`Only ${sources.length} changed files were found.`);

export const side = (files, which) =>
  Object.fromEntries(files.filter((file) => file[which]).map((file) => [file.path, file[which]]));

export const patchOf = ({ path, before = "", after }) =>
  formatPatch(structuredPatch(`a/${path}`, `b/${path}`, before, after, undefined, undefined, { context: 3 }));

/** Runs in the page before its own script. */
export function watch(selector) {
  globalThis.painted = new Promise((resolve) => {
    const look = () => {
      const root = document.querySelector("turnback-view")?.shadowRoot ?? document;
      // A task queued from a frame's callback runs once that frame is painted.
      if (root.querySelector(selector)) setTimeout(() => resolve(performance.now()));
      else requestAnimationFrame(look);
    };
    requestAnimationFrame(look);
  });
}
