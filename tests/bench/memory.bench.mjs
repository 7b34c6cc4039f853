// The resident recorder that agents keep running: `turnback mcp`, from its first capture on. Linux only.
import { appendFileSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { startRecorder } from "./resident.mjs";
import { Table } from "./table.mjs";
import { median } from "./timing.mjs";
import { projectTree } from "./trees.mjs";

const CALLS = 10_000;
const { root, paths } = projectTree(50_000);
const home = mkdtempSync(join(tmpdir(), "turnback-bench-"));
const { send, ...server } = await startRecorder(root, home);

const megabytes = () =>
  /VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${server.pid}/status`, "utf8"))[1] * 1.024e-3;
const [times, memory] = [[], []];
for (let call = 0; call < CALLS; call++) {
  if (call % 500 === 0) await send("UserPromptSubmit", { prompt: "Go on" });
  const fields = { tool_name: "Bash", tool_input: { command: "make" }, tool_use_id: `call-${call}` };
  const start = performance.now();
  await send("PreToolUse", fields);
  appendFileSync(join(root, paths[(call * 97) % paths.length]), `// ${Math.random()}\n`);
  await send("PostToolUse", fields);
  times.push(performance.now() - start);
  memory.push(megabytes());
}
await server.close();
rmSync(home, { recursive: true });

const table = new Table("turnback mcp at 50,000 files, over 10,000 shell calls");
for (const [name, start] of Object.entries({ first: 0, middle: 4000, last: 8000 })) {
  table.under(`peak memory, ${name} 2,000 calls`, {
    ours: Math.max(...memory.slice(start, start + 2000)),
    limit: 40,
    unit: "MB",
  });
}
table.under("a call's two requests (median)", { ours: median(times) });
table.print();
