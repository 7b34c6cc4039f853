import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { createProject } from "../../support/review-project.mjs";
import { CLI } from "../../support/scratch.mjs";
import { openPage, shown } from "./pages.mjs";

const options = {
  skip: process.platform !== "linux" && "it needs util-linux's script for a terminal",
  timeout: 60_000,
};

test("in a terminal the browser is started with an address that works once", options, async (t) => {
  const project = createProject(t, { "browser.sh": '#!/bin/sh\necho "$1" > address\n' });
  await project.turn("Work", { "a.txt": "new\n" });
  const BROWSER = join(project.root, "browser.sh");
  chmodSync(BROWSER, 0o755);
  const env = { PATH: process.env.PATH, TURNBACK_HOME: project.workspace.home, BROWSER };
  const terminal = spawn("script", ["-qec", `exec "${process.execPath}" "${CLI}" review 1`, "/dev/null"], {
    cwd: project.root,
    env,
    signal: t.signal,
  });
  const ended = once(terminal, "exit");
  while (!project.read("address")) await sleep(50, undefined, { signal: t.signal });
  const url = project.read("address").trim();
  assert.doesNotMatch(url, /token/);

  const page = await openPage(t, url);
  await shown(page.locator("ins"), "new");
  await page.reload();
  await shown(page.locator("ins"), "new");
  await shown(await openPage(t, url), "This address is out of date");
  terminal.stdin.write("\x03");
  assert.deepEqual(await ended, [0, null]);
});
