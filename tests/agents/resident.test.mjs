// A hook or a run hands its events to a server that already watches the tree.
import assert from "node:assert/strict";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { hookSession, startServer } from "../support/hook-session.mjs";
import { scratch } from "../support/scratch.mjs";
import { filesOf, uncertainOf } from "../support/turns.mjs";

const skip = process.platform !== "linux" && "It looks into /proc";

/** A server opens no store until an event comes. */
const hasRecorded = ({ pid }) => readFileSync(`/proc/${pid}/maps`, "utf8").includes("history.db-shm");

function socketOf({ home }) {
  const folder = join(home, "residents");
  return readdirSync(folder, { withFileTypes: true })
    .filter((it) => it.isSocket())
    .map((it) => join(folder, it.name))[0];
}

async function listening(project, args) {
  const server = await startServer(project, args);
  await until(() => readdirSync(project.folder).includes("home") && socketOf(project));
  return server;
}

async function until(condition) {
  const holds = () => {
    try {
      return condition();
    } catch {
      return false;
    }
  };
  for (let tries = 0; !holds(); await sleep(25)) assert.ok(++tries < 2400, `Never true: ${condition}`);
}

test("a resident records a hook's events, over a socket that only its owner can reach", {
  skip,
}, async (t) => {
  const project = scratch(t, { a: "1\n" });
  const server = await listening(project);
  assert.equal(hasRecorded(server), false);
  const session = hookSession(project);
  session.turn("one", "echo 2 > a");
  assert.equal(hasRecorded(server), true);
  assert.deepEqual(project.log().map(filesOf), [["modified a"]]);
  project.cli(["undo"]);
  assert.match(session.prompt("two"), /The user undid/);
  const modeOf = (path) => statSync(path).mode & 0o777;
  assert.deepEqual([modeOf(join(project.home, "residents")), modeOf(socketOf(project))], [0o700, 0o600]);
});

test("a resident records a run", { skip }, async (t) => {
  const project = scratch(t, { a: "1\n" });
  const server = await listening(project);
  assert.equal(project.run("rm a; exit 3").status, 3);
  assert.equal(hasRecorded(server), true);
  assert.deepEqual(project.log().map(filesOf), [["deleted a"]]);
});

for (const signal of ["SIGSTOP", "SIGKILL"]) {
  test(`a hook records by itself once the resident gets ${signal} in a call`, { skip }, async (t) => {
    const project = scratch(t, { a: "1\n" });
    const server = await listening(project);
    const session = hookSession(project);
    session.prompt("go");
    session.shell("echo 2 > a");
    await server.request("ping");
    await sleep(500);
    session.call("Bash", { command: "make" }, () => {
      process.kill(server.pid, signal);
      project.write({ b: "b\n" });
    });
    session.send("Stop");
    if (signal === "SIGSTOP") process.kill(server.pid, "SIGCONT");
    assert.deepEqual(
      [project.log().map(filesOf), project.log().map(uncertainOf)],
      [[["modified a", "created b"]], [[]]],
    );
  });
}

test("a second server takes over when the first ends", { skip }, async (t) => {
  const project = scratch(t);
  const first = await listening(project);
  const second = await startServer(project);
  await first.close();
  await until(() => project.run("true") && hasRecorded(second));
});

test("an agent's last server ends the turn that the agent left without a word", { skip }, async (t) => {
  const project = scratch(t);
  const servers = [await listening(project, ["kimi"]), await startServer(project, ["kimi"])];
  const session = hookSession(project, { agent: "kimi" });
  session.prompt("go");
  session.shell("echo a > a");
  const states = [];
  for (const server of servers) {
    await server.close();
    states.push(project.log().map(({ endedAt, interrupted }) => [Boolean(endedAt), interrupted]));
  }
  assert.deepEqual(states, [[[false, false]], [[true, false]]]);
});
