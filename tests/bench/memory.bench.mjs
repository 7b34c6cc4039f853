// The resident recorder that agents keep running: `turnback mcp`, from its first capture on. Linux only.
import { appendFileSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { startLineProcess } from "../support/line-process.mjs";
import { CLI } from "../support/scratch.mjs";
import { Table } from "./table.mjs";
import { median } from "./timing.mjs";
import { projectTree } from "./trees.mjs";

const CALLS = 10_000;
const { root, paths } = projectTree(50_000);
const home = mkdtempSync(join(tmpdir(), "turnback-bench-"));
const server = startLineProcess(process.execPath, [CLI, "mcp"], { cwd: root, env: { TURNBACK_HOME: home } });
const clientInfo = { name: "bench", version: "1" };
await server.request("initialize", { protocolVersion: "2025-06-18", capabilities: {}, clientInfo });

async function send(hook_event_name, fields) {
  const payload = { hook_event_name, session_id: "bench", cwd: root, ...fields };
  const { content } = await server.request("tools/call", { name: "claude-code-hook", arguments: payload });
  if (content[0].text) throw new Error(content[0].text);
}

const megabytes = () =>
  /VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${server.pid}/status`, "utf8"))[1] * 1.024e-3;
const [times, memory] = [[], []];
for (let call = 0; call < CALLS; call++) {
  if (call % 500 === 0) await send("UserPromptSubmit", { prompt: "Go on" });
  const fields = { tool_name: "Bash", tool_input: { command: "true" }, tool_use_id: `call-${call}` };
  const start = performance.now();
  await send("PreToolUse", fields);
  appendFileSync(join(root, paths[(call * 97) % paths.length]), `// ${Math.random()}\n`);
  await send("PostToolUse", fields);
  times.push(performance.now() - start);
  memory.push(megabytes());
}
await server.close();
rmSync(home, { recursive: true });

const table = new Table(
  `turnback mcp at 50,000 files, over 10,000 shell calls, Node ${process.versions.node}`,
);
for (const [name, start] of Object.entries({ first: 0, middle: 4000, last: 8000 })) {
  table.under(`peak memory, ${name} 2,000 calls`, {
    ours: Math.max(...memory.slice(start, start + 2000)),
    limit: 150,
    unit: "MB",
  });
}
table.under("a call's two requests (median)", { ours: median(times) });
table.print();
