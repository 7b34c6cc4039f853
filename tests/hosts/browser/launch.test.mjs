import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { createProject } from "../../support/review-project.mjs";
import { CLI } from "../../support/scratch.mjs";
import { button, openPage, shown } from "./pages.mjs";

const EDITOR_SCRIPT = '#!/bin/sh\nread typed\necho "$typed $*" > edited\n';

const options = {
  skip: process.platform !== "linux" && "it needs util-linux's script for a terminal",
  timeout: 60_000,
};

test(
  "in a terminal the browser is started with an address that works once, and an editor gets the terminal",
  options,
  async (t) => {
    const project = createProject(t, {
      "browser.sh": '#!/bin/sh\necho "$1" > address\n',
      vim: EDITOR_SCRIPT,
    });
    await project.turn("Work", { "a.txt": "new\n" });
    const [BROWSER, EDITOR] = ["browser.sh", "vim"].map((name) => join(project.root, name));
    for (const script of [BROWSER, EDITOR]) chmodSync(script, 0o755);
    const env = { PATH: process.env.PATH, TURNBACK_HOME: project.workspace.home, BROWSER, EDITOR };
    const terminal = spawn("script", ["-qec", `exec "${process.execPath}" "${CLI}" review 1`, "/dev/null"], {
      cwd: project.root,
      env,
      signal: t.signal,
    });
    const ended = once(terminal, "exit");
    const url = (await project.written("address")).trim();
    assert.doesNotMatch(url, /token/);

    const page = await openPage(t, url);
    await shown(page.locator("ins"), "new");
    await button(page, "Open in editor").click();
    await shown(page, "Started your editor in the terminal");
    await button(page, "Open in editor").click();
    await shown(page, "Close vim first");
    terminal.stdin.write("typed\n");
    assert.equal(await project.written("edited"), `typed +1 ${join(project.root, "a.txt")}\n`);
    await page.reload();
    await shown(page.locator("ins"), "new");
    await shown(await openPage(t, url), "This address is out of date");
    terminal.stdin.write("\x03");
    assert.deepEqual(await ended, [0, null]);
  },
);
