// Stands in for `turnback`, to show what an agent spends on hooks that do nothing.
import { createInterface } from "node:readline";

const tool = (agent) => ({ name: `${agent}-hook`, inputSchema: { type: "object" } });
const RESULTS = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: "turnback", version: "0" },
  }),
  "tools/list": () => ({ tools: ["claude-code", "codex"].map(tool) }),
  "tools/call": () => ({ content: [{ type: "text", text: "" }] }),
};

for await (const line of process.argv[2] === "mcp" ? createInterface(process.stdin) : []) {
  const { id, method, params } = JSON.parse(line);
  const answer =
    method in RESULTS ? { result: RESULTS[method](params) } : { error: { code: -32601, message: method } };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, ...answer }));
}
