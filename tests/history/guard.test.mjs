import assert from "node:assert/strict";
import { symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { shellDenial } from "turnback/host";
import { scratch } from "../support/scratch.mjs";

test("the hook denies a rewrite only once the guard is on", (t) => {
  const { cli, root, home } = scratch(t, { "a.js": "" });
  let calls = 0;
  function answer(command) {
    const call = { tool_name: "Bash", tool_use_id: `call-${++calls}`, tool_input: { command } };
    const input = JSON.stringify({ hook_event_name: "PreToolUse", session_id: "s", cwd: root, ...call });
    return cli(["hook", "codex"], { input }).stdout;
  }
  assert.doesNotMatch(answer("sed -i s/a/b/ a.js"), /deny/);
  assert.equal(cli(["config", "shellGuard", "true"]).status, 0);
  const { hookSpecificOutput } = JSON.parse(answer("sed -i s/a/b/ a.js"));
  assert.equal(hookSpecificOutput.permissionDecision, "deny");
  assert.match(hookSpecificOutput.permissionDecisionReason, /would rewrite a\.js.*file tools/);
  assert.doesNotMatch(answer("echo > dist/a.js"), /deny/);
  writeFileSync(join(home, "settings.json"), "{");
  assert.match(answer("sed -i s/a/b/ a.js"), /^\{"systemMessage":"Turnback could not record.*settings/);
});

test("the guard knows the workspace through a link, and survives deep nesting", (t) => {
  const { host, root, folder } = scratch(t, { "src/a.js": "" });
  const { workspace } = host();
  symlinkSync(root, join(folder, "alias"));
  for (const command of ["$(".repeat(50_000), `${"eval ".repeat(5000)}true`]) {
    assert.equal(shellDenial(workspace, command), undefined);
  }
  assert.match(shellDenial(workspace, "echo > a.js", join(folder, "alias/src")), /rewrite src\/a\.js/);
  assert.match(shellDenial(workspace, "echo > a.js", join(folder, "alias")), /rewrite a\.js/);
});
