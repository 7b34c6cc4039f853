import assert from "node:assert/strict";
import { chmodSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { snapshot } from "turnback/conformance";
import { filesOf, uncertainOf } from "../../support/turns.mjs";
import { AGENTS, setUpAgent, until } from "./driver/index.mjs";

const files = {
  "over.txt": "one\ntwo\n",
  "crlf.txt": "a\r\nb\r\nc\r\n",
  "sed.txt": "old value\n",
  "run.sh": "#!/bin/sh\n",
  "mine.txt": "mine\n",
  "src/keep.txt": "keep\n",
};

/** Longer than the recorder allows for an event's delay. */
const A_WHILE = 1600;

for (const name of AGENTS) {
  describe(name, () => {
    for (const flags of [[], ["--no-mcp"]]) {
      test(`a turn is undone byte for byte and mode for mode ${flags}`, async (t) => {
        const { agent, project, run, turnback, log } = await setUpAgent(t, name, { files, flags });
        chmodSync(join(project, "run.sh"), 0o755);
        chmodSync(join(project, "sed.txt"), 0o600);
        const before = snapshot(project);
        await run([
          agent.write("src/deep/new.txt", "new\n"),
          agent.write("over.txt", "overwritten\n"),
          agent.edit("crlf.txt", "b", "B"),
          agent.shell("echo new > sed.txt; chmod 644 sed.txt; mv run.sh moved.sh; exit 3"),
        ]);
        const after = snapshot(project);
        assert.equal(readFileSync(join(project, "crlf.txt"), "utf8"), "a\r\nB\r\nc\r\n");

        const [turn, ...others] = log();
        assert.deepEqual([turn.agent, turn.interrupted, turn.gaps, others], [name, false, [], []]);
        assert.match(turn.prompt, /^Do the work/);
        assert.deepEqual(filesOf(turn), [
          "modified crlf.txt",
          "renamed moved.sh",
          "modified over.txt",
          "modified sed.txt",
          "created src/deep/new.txt",
        ]);
        assert.equal(turnback("undo").status, 0);
        assert.deepEqual(snapshot(project), before);
        assert.equal(turnback("redo").status, 0);
        assert.deepEqual(snapshot(project), after);
        assert.equal(turnback("doctor").status, 0);
      });

      test(`the agent is told once what the user undid, across a resume ${flags}`, async (t) => {
        const { agent, model, run, start, turnback, log } = await setUpAgent(t, name, { files, flags });
        const resume = await run([agent.write("first.txt", "1\n"), agent.write("second.txt", "2\n")]);
        assert.equal(turnback("undo", "--file", "first.txt").status, 0);
        const session = await start({ resume });
        const notes = () =>
          JSON.stringify(model.requests.at(-1)).match(/The user undid.*?Read them again/g) ?? [];
        await session.prompt(model.script([]));
        assert.equal(notes().length, 1);
        assert.match(notes()[0], /first\.txt/);
        assert.doesNotMatch(notes()[0], /second\.txt/);
        await session.prompt(model.script([]));
        assert.equal(notes().length, 1, "only the note that is already in the conversation");
        assert.deepEqual(
          log().map((turn) => turn.session),
          [resume, resume, resume],
        );
      });

      test(`the workspace does not follow the agent's cd ${flags}`, async (t) => {
        const { agent, run, log } = await setUpAgent(t, name, { files, flags, git: false });
        const inSource = name === "codex" ? { workdir: "src" } : {};
        await run([
          agent.shell("git init -q src; cd src"),
          agent.shell("echo x > inner.txt; echo y > ../outer.txt", inSource),
        ]);
        assert.deepEqual(log().map(filesOf), [["created outer.txt", "created src/inner.txt"]]);
      });
    }

    test("an interrupted command is undone with no flag, and a later hand edit stays", async (t) => {
      const { agent, model, project, start, turnback, log } = await setUpAgent(t, name, { files });
      const session = await start();
      const ended = session.prompt(model.script([agent.shell("echo a > during.txt; sleep 60")]));
      await until(() => existsSync(join(project, "during.txt")));
      await session.interrupt();
      await ended;
      await sleep(A_WHILE);
      writeFileSync(join(project, "mine.txt"), "by hand\n");

      assert.deepEqual(log().map(filesOf), [["created during.txt"]]);
      assert.deepEqual(log().map(uncertainOf), [[]]);
      assert.equal(turnback("undo").status, 0);
      assert.equal(existsSync(join(project, "during.txt")), false);
      assert.equal(readFileSync(join(project, "mine.txt"), "utf8"), "by hand\n");
      await session.prompt(model.script([]));
      assert.deepEqual(
        log().map((turn) => turn.interrupted),
        [true, false],
      );
    });

    test("a save while a call waits, and is then denied, is not the agent's", async (t) => {
      const { agent, project, run, turnback, log } = await setUpAgent(t, name, { files });
      async function ask(request) {
        if (!JSON.stringify(request).includes("denied")) return true;
        writeFileSync(join(project, "mine.txt"), "by hand\n");
        await sleep(A_WHILE);
        return false;
      }
      await run(
        [agent.shell("echo no > denied.txt"), () => sleep(500, agent.shell("echo yes > allowed.txt"))],
        { ask },
      );
      assert.deepEqual(log().map(filesOf), [["created allowed.txt"]]);
      assert.equal(turnback("undo").status, 0);
      assert.equal(readFileSync(join(project, "mine.txt"), "utf8"), "by hand\n");
    });

    test("a save while a call waits, and is then allowed, is not the agent's", async (t) => {
      const { agent, project, run, turnback, log } = await setUpAgent(t, name, { files });
      async function ask() {
        writeFileSync(join(project, "mine.txt"), "by hand\n");
        await sleep(A_WHILE);
        return true;
      }
      await run([agent.shell("echo yes > allowed.txt")], { ask });
      assert.deepEqual(log().map(filesOf), [["created allowed.txt"]]);
      assert.equal(turnback("undo").status, 0);
      assert.equal(readFileSync(join(project, "mine.txt"), "utf8"), "by hand\n");
    });

    test("a save to the very file that an edit waits for survives the undo", async (t) => {
      const { agent, project, run, turnback } = await setUpAgent(t, name, {
        files: { "a.txt": "1\r\n2\r\n3\r\n4\r\n" },
      });
      const file = join(project, "a.txt");
      async function ask() {
        writeFileSync(file, "1\r\n2\r\n3\r\nby hand\r\n");
        await sleep(A_WHILE);
        return true;
      }
      await run([agent.edit("a.txt", "1", "one")], { ask });
      assert.equal(readFileSync(file, "utf8"), "one\r\n2\r\n3\r\nby hand\r\n");
      assert.equal(turnback("undo").status, 0);
      assert.equal(readFileSync(file, "utf8"), "1\r\n2\r\n3\r\nby hand\r\n");
    });

    test("calls made at once are all the agent's", async (t) => {
      const { agent, run, turnback, log } = await setUpAgent(t, name, { files });
      await run([
        [
          agent.shell("sleep 0.4; echo 1 > a.txt"),
          agent.shell("echo 2 > b.txt"),
          agent.write("c.txt", "3\n"),
        ],
      ]);
      assert.deepEqual(log().map(filesOf), [["created a.txt", "created b.txt", "created c.txt"]]);
      assert.equal(turnback("undo").status, 0);
    });

    test("what a background subagent writes after the answer belongs to its turn", async (t) => {
      const { agent, model, project, start, turnback, log } = await setUpAgent(t, name, { files });
      // Codex offers subagents in code mode, where each call is a line of JavaScript.
      const inCodeMode = ({ tool, input }) => ({
        tool: "exec",
        input: `await tools.${tool}(${JSON.stringify(input)})`,
      });
      const asStep = name === "codex" ? inCodeMode : (step) => step;
      const session = await start(name === "codex" ? { model: "gpt-6.2-sol" } : {});
      const answered = session.turnEnd();
      let isDone = false;
      const task = model.script([
        () => answered.then(() => asStep(agent.shell("echo late > shell.txt"))),
        asStep(agent.write("tool.txt", "late\n")),
        () => {
          isDone = true;
        },
      ]);
      await session.prompt(model.script([agent.subagent(task)]));
      await until(() => isDone);
      await sleep(A_WHILE);
      await session.close();
      assert.deepEqual(log().map(filesOf), [["created shell.txt", "created tool.txt"]]);
      assert.equal(turnback("undo").status, 0);
      assert.equal(existsSync(join(project, "shell.txt")), false);
    });

    test("what a command left running in the background writes is listed in its turn", async (t) => {
      const { agent, model, project, start, log } = await setUpAgent(t, name, { files });
      const session = await start();
      const inBackground = name === "codex" ? { yield_time_ms: 250 } : { run_in_background: true };
      await session.prompt(model.script([agent.shell("sleep 2; echo late > late.txt", inBackground)]));
      await until(() => existsSync(join(project, "late.txt")));
      await sleep(A_WHILE);
      writeFileSync(join(project, "mine.txt"), "by hand\n");
      await session.prompt(model.script([]));
      assert.deepEqual(log().map(filesOf), [["created late.txt"], []]);
    });
  });
}

test("codex: a patch inside a shell call is the agent's, and a later hand edit is not", async (t) => {
  const { agent, project, run, turnback, log } = await setUpAgent(t, "codex", { files });
  await run([
    agent.shell(`apply_patch <<'E'\n${agent.write("heredoc.txt", "h\n").input}E`, { workdir: "src" }),
    async () => {
      await sleep(A_WHILE);
      writeFileSync(join(project, "mine.txt"), "by hand\n");
    },
  ]);
  assert.deepEqual(log().map(filesOf), [["created src/heredoc.txt"]]);
  assert.equal(turnback("undo").status, 0);
});
