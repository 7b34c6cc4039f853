// From release 0.1.0 to what `npm run package` put in dist/, under the real Claude Code.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { snapshot } from "turnback/conformance";
import { cached, REPOSITORY } from "../../support/install.mjs";
import { filesOf, uncertainOf } from "../../support/turns.mjs";
import { setUpAgent } from "../agents/driver/index.mjs";

const FIRST_RELEASE = "f296497983a3b06edd5b3e214f36b2445d84e65d";
const { version } = JSON.parse(readFileSync(join(REPOSITORY, "package.json"), "utf8"));

const run = (program, args, options) => execFileSync(program, args, { encoding: "utf8", ...options });

/** Built once from the repository's history, which takes minutes. */
function firstTarball() {
  const folder = cached("release-0.1.0", (cwd) => {
    run("git", ["clone", "--quiet", "--no-checkout", REPOSITORY, "source"], { cwd });
    run("git", ["checkout", "--quiet", FIRST_RELEASE], { cwd: join(cwd, "source") });
    run("npm", ["pack", "--pack-destination", cwd], { cwd: join(cwd, "source") });
    rmSync(join(cwd, "source"), { recursive: true });
  });
  return join(folder, "turnback-0.1.0.tgz");
}

test("after an upgrade from 0.1.0 the history opens whole, and recording goes on", async (t) => {
  const files = { "a.txt": "one\n", "b.txt": "b\n" };
  const {
    agent,
    project,
    home,
    store,
    run: turn,
  } = await setUpAgent(t, "claude-code", { files, install: false });
  const prefix = join(home, "tools");
  const install = (tarball) =>
    run("npm", ["install", "--global", "--prefix", prefix, "--ignore-scripts", tarball]);
  const env = { PATH: process.env.PATH, HOME: home, TURNBACK_HOME: store };
  const turnback = (...args) => run(join(prefix, "bin/turnback"), args, { cwd: project, env });
  const log = () => JSON.parse(turnback("log", "--json"));
  const start = snapshot(project);

  install(firstTarball());
  turnback("install", "claude-code");
  await turn([agent.edit("a.txt", "one", "two")]);
  await turn([agent.shell("rm b.txt; echo c > c.txt")]);
  turnback("keep", "1");
  turnback("undo", "2", "--file", "c.txt");
  const recorded = () => [
    log().map((own) => [own.prompt, own.startedAt, filesOf(own), own.files.map(({ status }) => status)]),
    turnback("diff", "1"),
    turnback("diff", "2"),
  ];
  const before = recorded();

  install(join(REPOSITORY, "dist", `turnback-${version}.tgz`));
  assert.deepEqual(recorded(), before);
  await turn([agent.shell("echo d > d.txt")]);
  turnback("install", "claude-code");
  await turn([agent.shell("echo e > e.txt")]);
  assert.deepEqual(log().slice(2).map(filesOf), [["created d.txt"], ["created e.txt"]]);
  assert.deepEqual(log().flatMap(uncertainOf), []);
  assert.match(turnback("doctor"), /History +sound/);

  turnback("redo");
  assert.equal(readFileSync(join(project, "c.txt"), "utf8"), "c\n");
  turnback("restore", "1", "--all-sessions");
  assert.deepEqual(snapshot(project), start);
});
