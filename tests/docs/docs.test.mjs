import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { REPOSITORY } from "../support/install.mjs";
import { scratch } from "../support/scratch.mjs";
import { examplesIn, PAGES, RUNNERS, read, readerAt } from "./examples.mjs";
import { PROJECTS } from "./projects.mjs";

/** Diagrams, and code for a browser or for a host that the reader writes. */
const NOT_RUN = ["text", "html", "ts"];

for (const [page, prepare] of Object.entries(PROJECTS)) {
  for (const { language, code, line } of examplesIn(page)) {
    if (NOT_RUN.includes(language)) continue;
    test(`the example at ${page}:${line} does what it shows`, async (t) => {
      assert.ok(
        language in RUNNERS,
        `mark it as one of: ${[...Object.keys(RUNNERS), ...NOT_RUN].join(", ")}`,
      );
      const project = scratch(t);
      await prepare(project);
      RUNNERS[language](code, readerAt(project));
    });
  }
}

test("every link leads somewhere", () => {
  for (const page of PAGES) {
    for (const [, target] of read(page).matchAll(/\]\((?!https?:|#)([^)#]+)/g)) {
      assert.ok(existsSync(join(REPOSITORY, dirname(page), target)), `${page} links to ${target}`);
    }
  }
});

test("every command named exists, and takes the options named with it", (t) => {
  const { cli } = scratch(t);
  const helps = new Map();
  const named = /(?:`|^|\$ |or: )turnback ([a-z-]+)(.*?)(?:`| -- |#|$)/gm;
  for (const page of PAGES) {
    for (const [, command, rest] of read(page).matchAll(named)) {
      if (!helps.has(command)) helps.set(command, cli(["help", command]).stdout);
      const help = helps.get(command);
      assert.ok(help.startsWith(`Usage: turnback ${command} `), `${page} names ${command}`);
      for (const option of rest.match(/--[a-z-]+/g) ?? []) {
        assert.ok(help.includes(option), `${page} names ${command} ${option}`);
      }
    }
  }
});
