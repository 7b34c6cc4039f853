// One scenario for every real agent.
import assert from "node:assert/strict";
import { existsSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { snapshot } from "turnback/conformance";
import { BINARY } from "../../support/scratch.mjs";
import { filesOf, uncertainOf } from "../../support/turns.mjs";
import { ALL_AGENTS, setUpAgent, until } from "./driver/index.mjs";

const files = { "edit.txt": "let a = 1\nlet b = 2\n", "gone.txt": "bye\n" };

for (const name of ALL_AGENTS) {
  test(`${name}: a write, an edit, a failing command, an undo that it hears of, and an interrupt`, async (t) => {
    const { agent, model, project, start, turnback, log } = await setUpAgent(t, name, { files });
    const heard = () => JSON.stringify(model.requests.findLast((body) => body.tools?.length ?? body.input));
    const before = snapshot(project);
    const session = await start();
    await session.prompt(
      model.script([
        agent.write("new.txt", "hello\n"),
        ...(agent.read ? [agent.read("edit.txt")] : []),
        agent.edit("edit.txt", "let b = 2", "let b = 20"),
        agent.shell("echo partial > failed.txt; rm gone.txt; exit 3"),
        [agent.shell("sleep 0.3; echo a > a.txt"), agent.write("b.txt", "b\n")],
        agent.mcp("timeline_versions", { path: "edit.txt" }),
      ]),
    );
    const said = () => JSON.stringify(session.messages).slice(-3000);
    assert.deepEqual(
      log().map((turn) => [turn.agent, filesOf(turn), uncertainOf(turn)]),
      [
        [
          name,
          ["a", "b"]
            .map((file) => `created ${file}.txt`)
            .concat("modified edit.txt", "created failed.txt", "deleted gone.txt", "created new.txt"),
          [],
        ],
      ],
      said(),
    );
    assert.match(log()[0].prompt, /^"?Do the work/);
    assert.ok(/edit\.txt, newest version first/.test(heard()), "the history tool answered");
    assert.ok(/Undo, list or inspect|turnback\/SKILL\.md/.test(heard()), "the skill is offered");
    await until(() => log()[0].endedAt);
    assert.equal(log()[0].interrupted, false);
    assert.equal(turnback("undo").status, 0);
    assert.deepEqual(snapshot(project), before);

    // The command ends with the project, since some agents leave it running.
    const command = "echo a > during.txt; while [ -f during.txt ]; do sleep 0.1; done";
    const ended = session.prompt(model.script([agent.shell(command)]));
    await until(() => existsSync(join(project, "during.txt")));
    assert.equal(heard().match(/The user undid/g)?.length, 1);
    await session.interrupt();
    await ended;
    await session.close();
    await until(() => log()[1].endedAt);
    assert.deepEqual(filesOf(log()[1]), ["created during.txt"]);
    assert.equal(turnback("undo", "--uncertain").status, 0);
    assert.deepEqual(snapshot(project), before);
    assert.equal(turnback("doctor").status, 0);
  });

  test(`${name}: it works on once Turnback's program is gone`, async (t) => {
    const { agent, model, home, project, start, turnback, turnbackWith } = await setUpAgent(t, name, {
      files,
      install: false,
    });
    const link = join(home, "turnback");
    symlinkSync(BINARY, link);
    // `install` names the program by its link on PATH.
    const { status } = turnbackWith({ env: { PATH: `${home}:/usr/bin:/bin` } }, "install", name);
    assert.equal(status, 0);
    await agent.approveHooks();
    rmSync(link);
    const session = await start();
    await session.prompt(model.script([agent.shell("echo works > made.txt")]));
    assert.equal(readFileSync(join(project, "made.txt"), "utf8"), "works\n");
    assert.match(turnback("doctor").stdout, /hook command fails/);
  });
}

test("opencode: a subagent's work, and a save after a failed edit, each go to whom they belong", async (t) => {
  const { agent, model, project, run, log } = await setUpAgent(t, "opencode", { files });
  await run([
    agent.subagent(model.script([agent.shell("echo sub > sub.txt")])),
    agent.read("edit.txt"),
    agent.edit("edit.txt", "absent text", "x"),
    async () => {
      await until(() => log()[0].files.length);
      writeFileSync(join(project, "edit.txt"), "by hand\n");
    },
  ]);
  assert.deepEqual(log().map(filesOf), [["created sub.txt"]]);
});
