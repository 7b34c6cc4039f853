import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { sha256 } from "../../history/project.mjs";
import { filesOf } from "../../support/turns.mjs";
import { AGENTS, setUpAgent } from "./driver/index.mjs";

const files = { "a.js": "const a = 1;\nconst b = 2;\nconst c = 3;\n", ".env": "KEY=hunter2\n" };
const GOOD = files["a.js"].replace("a = 1", "a = 10");

for (const name of AGENTS) {
  describe(name, () => {
    test("breaks a file over three turns, finds the best clean version and reverts to it", async (t) => {
      const { agent, model, project, start, turnback, log } = await setUpAgent(t, name, { files });
      agent.allowTool?.("revert_file");
      const read = () => readFileSync(join(project, "a.js"), "utf8");
      const heard = () => JSON.stringify(model.requests.at(-1));
      const session = await start();
      await session.prompt(model.script([agent.edit("a.js", "const a = 1;", "const a = 10;")]));
      assert.ok(heard().includes(`[sha256: ${sha256(GOOD)}]`));
      await session.prompt(model.script([agent.edit("a.js", "const b = 2;", "const b = ;")]));
      await session.prompt(model.script([agent.shell("echo '}' >> a.js")]));
      const broken = read();

      const best = () => heard().match(/Best clean version: #\d+ \((\w+)\)/)?.[1];
      await session.prompt(
        model.script([
          agent.mcp("timeline_versions", { path: "a.js", check_syntax: true }),
          () => agent.mcp("diff_versions", { path: "a.js", from: best() }),
          () => agent.mcp("read_version", { path: "a.js", sha256: best() }),
          agent.mcp("search_versions", { query: "const b" }),
          agent.mcp("check_version", { path: "a.js" }),
          agent.mcp("read_version", { path: ".env", sha256: "1" }),
          () => agent.mcp("revert_file", { path: join(project, "a.js"), sha256: best() }),
        ]),
      );
      await session.close();
      const answers = [
        "+const b = ;",
        "lines 1-3 of 3",
        "since removed: const b = 2;",
        "syntax errors",
        ".env is private",
        "2 later versions",
      ];
      assert.deepEqual(
        answers.filter((answer) => !heard().includes(answer)),
        [],
      );
      assert.doesNotMatch(heard(), /hunter2/);
      assert.equal(read(), GOOD);

      const turns = log();
      assert.deepEqual([turns.length, turns[3].agent, filesOf(turns[3])], [4, name, ["modified a.js"]]);
      assert.match(turnback("timeline", "a.js").stdout, /#5 .* turn 4, call \d+ mcp__turnback__revert_file/);
      assert.equal(turnback("undo").status, 0);
      assert.equal(read(), broken);
    });

    for (const flags of [[], ["--no-mcp"]]) {
      test(`the guard sends a shell rewrite to the file tools ${flags}`, async (t) => {
        const { agent, model, project, run, turnback, log } = await setUpAgent(t, name, { files, flags });
        assert.equal(turnback("config", "shellGuard", "true").status, 0);
        await run([
          agent.shell("sed -i s/const/var/ a.js"),
          agent.shell("mkdir dist && echo built > dist/a.js"),
          agent.edit("a.js", "const a = 1;", "const a = 10;"),
        ]);
        assert.match(JSON.stringify(model.requests.at(-1)), /`sed -i` would rewrite a\.js.*file tools/);
        assert.equal(readFileSync(join(project, "a.js"), "utf8"), GOOD);
        assert.deepEqual(filesOf(log()[0]), ["modified a.js", "created dist/a.js"]);
      });
    }
  });
}

test("codex: revert_file does not write in a read-only session that nobody can be asked in", async (t) => {
  const { agent, project, run } = await setUpAgent(t, "codex", { files });
  const resume = await run([agent.edit("a.js", "const a = 1;", "const a = 10;")]);
  const revert = agent.mcp("revert_file", { path: "a.js", sha256: sha256(files["a.js"]) });
  await run([revert], { resume, sandbox: "read-only" });
  assert.equal(readFileSync(join(project, "a.js"), "utf8"), GOOD);
});
