import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { plainGit } from "../../support/git.mjs";
import { setUpAgent } from "./driver/index.mjs";

const START = "const a = 1;\nconst b = 2;\nconst c = 3;\n";

test("Claude Code hears of a comment and of why a turn was undone, and one turn is committed alone", async (t) => {
  const { agent, model, project, start, turnback, log } = await setUpAgent(t, "claude-code", {
    files: { "a.js": START },
  });
  const git = (...args) => String(plainGit(project, args).stdout);
  const ok = (...args) => assert.equal(turnback(...args).status, 0, args.join(" "));
  const read = () => readFileSync(join(project, "a.js"), "utf8");
  const timesHeard = (text) => JSON.stringify(model.requests.at(-1)).split(text).length - 1;
  git("config", "user.name", "T");
  git("config", "user.email", "t@example.com");
  git("add", ".");
  git("commit", "-m", "Start");

  const session = await start();
  await session.prompt(model.script([agent.edit("a.js", "const a = 1;", "const a = 10;")]));
  await session.prompt(model.script([agent.edit("a.js", "const b = 2;", "const b = 20;")]));
  await session.prompt(model.script([agent.shell("sed -i 's/c = 3/c = 30/' a.js")]));
  ok("comment", "a.js:1", "Name this number");
  ok("undo", "3", "-m", "c is fixed by the protocol");
  ok("commit", "2");
  assert.equal(git("show", "HEAD:a.js"), START.replace("2", "20"));
  assert.equal(read(), START.replace("1", "10").replace("2", "20"));

  await session.prompt(model.script([]));
  const news = ["a.js:1\\n> const a = 10;\\nName this number", "c is fixed by the protocol"];
  assert.deepEqual(news.map(timesHeard), [1, 1]);

  await session.prompt(model.script([agent.mcp("list_turns", {}), agent.mcp("undo_turn", { turn: 1 })]));
  await session.close();
  assert.deepEqual([...news, "| this turn", "Undid turn 1"].map(timesHeard), [1, 1, 1, 1]);
  assert.equal(git("status", "--porcelain"), "");
  assert.deepEqual(
    log().map(({ status }) => status),
    ["undone", "kept", "undone", undefined, undefined],
  );
});
