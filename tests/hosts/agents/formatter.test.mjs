import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { REPOSITORY } from "./driver/binaries.mjs";
import { setUpAgent } from "./driver/index.mjs";

const SETTINGS = { "claude-code": ".claude/settings.json", codex: ".codex/hooks.json" };
const BIOME = join(REPOSITORY, "node_modules/.bin/biome");
const before = "const a = 1;\nconsole.log(a);\n";

for (const [name, settings] of Object.entries(SETTINGS)) {
  for (const [what, flags, written, formatted] of [
    ["changes only layout", "format --write", "const a=f( 'x' )", 'const a = f("x");'],
    ["also applies a fix", "check --write", "let a=f( 'x' )", 'const a = f("x");'],
  ]) {
    test(`${name}: a formatter hook that ${what} is part of its call`, async (t) => {
      const { agent, home, project, run, turnback, log } = await setUpAgent(t, name, {
        files: { "a.js": before },
      });
      const path = join(home, settings);
      const config = JSON.parse(readFileSync(path, "utf8"));
      // The pause makes it the slower of the event's two hooks.
      config.hooks.PostToolUse.push({
        hooks: [{ type: "command", command: `sleep 2; ${BIOME} ${flags} a.js` }],
      });
      writeFileSync(path, JSON.stringify(config));
      await agent.approveHooks();

      await run([agent.edit("a.js", "const a = 1;", written)]);
      assert.equal(readFileSync(join(project, "a.js"), "utf8"), `${formatted}\nconsole.log(a);\n`);
      const [{ files, outside }] = log();
      assert.deepEqual([files.map(({ edits }) => edits.length), outside], [[2], []]);
      assert.equal(turnback("undo").status, 0);
      assert.equal(readFileSync(join(project, "a.js"), "utf8"), before);
    });
  }
}
