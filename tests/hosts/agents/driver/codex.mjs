import { appendFileSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { startLineProcess } from "../../../support/line-process.mjs";
import { codexProgram } from "./binaries.mjs";

const configFor = (url) => `# Only the mock model is reachable.
model = "gpt-5.5"
model_provider = "mock"
approval_policy = "never"
sandbox_mode = "workspace-write"
check_for_update_on_startup = false
web_search = "disabled"
analytics = { enabled = false }
feedback = { enabled = false }
otel = { metrics_exporter = "none" }
features = { apps = false, plugins = false, remote_plugin = false, daemon_auto_start = false, daemon_updates = false, api_key_model_discovery = false, unbounded_connection_retries = false }
model_providers.mock = { name = "mock", base_url = "${url}/v1", env_key = "MOCK_KEY", wire_api = "responses" }
`;

const marked = (mark, text) => text.replace(/\n$/, "").replace(/^/gm, mark);

/** The real Codex, driven through its app server as its own front ends drive it. */
export function codex({ project, home, env: base }, model) {
  const program = codexProgram();
  const env = { ...base, MOCK_KEY: "dummy" };
  mkdirSync(join(home, ".codex"), { recursive: true });
  writeFileSync(join(home, ".codex/config.toml"), configFor(model.url));

  async function connect(cwd, ask) {
    const child = startLineProcess(program, ["app-server"], { cwd, env }, async ({ id, method, params }) => {
      if (method?.endsWith("/requestApproval"))
        child.send({ id, result: { decision: (await ask(params)) ? "accept" : "decline" } });
    });
    await child.request("initialize", { clientInfo: { name: "turnback-tests", version: "0" } });
    child.send({ method: "initialized" });
    return child;
  }

  const patch = (body) => ({ tool: "apply_patch", input: `*** Begin Patch\n${body}\n*** End Patch\n` });
  return {
    name: "codex",
    program,
    env,
    patch,
    shell: (cmd, more) => ({ tool: "exec_command", input: { cmd, login: false, ...more } }),
    write: (path, content) => patch(`*** Add File: ${path}\n${marked("+", content)}`),
    edit: (path, before, after) =>
      patch(`*** Update File: ${path}\n@@\n${marked("-", before)}\n${marked("+", after)}`),
    mcp: (tool, input) => ({ tool, input, namespace: "mcp__turnback" }),
    subagent: (message) => ({
      tool: "spawn_agent",
      namespace: "collaboration",
      input: { task_name: "child", message, fork_turns: "none" },
    }),

    /** Does what the user does by always allowing one of Turnback's tools. */
    allowTool: (tool) =>
      appendFileSync(
        join(home, ".codex/config.toml"),
        `\n[mcp_servers.turnback.tools.${tool}]\napproval_mode = "approve"\n`,
      ),

    /** Does what the user does in /hooks. Gives the hooks as Codex listed them beforehand. */
    async approveHooks() {
      const server = await connect(project);
      const [{ hooks }] = (await server.request("hooks/list", { cwds: [project] })).data;
      const value = Object.fromEntries(hooks.map((hook) => [hook.key, { trusted_hash: hook.currentHash }]));
      const edits = [{ keyPath: "hooks.state", mergeStrategy: "upsert", value }];
      await server.request("config/batchWrite", { edits, reloadUserConfig: true });
      await server.close();
      return hooks;
    },

    /** `ask` answers each permission prompt with true or false; without it, nothing prompts. */
    async start({ resume, fork, ask, cwd = project, ...overrides } = {}) {
      const server = await connect(cwd, ask);
      const settings = { cwd, ...(ask && { approvalPolicy: "untrusted" }), ...overrides };
      const { thread } = await (resume || fork
        ? server.request(fork ? "thread/fork" : "thread/resume", { threadId: resume ?? fork, ...settings })
        : server.request("thread/start", settings));
      const threadId = thread.id;
      const turnEnd = () =>
        server.next(({ method, params }) => method === "turn/completed" && params.threadId === threadId);
      let started;
      return {
        messages: server.messages,
        id: () => threadId,
        turnEnd,
        prompt(text, settings) {
          started = server.request("turn/start", { threadId, input: [{ type: "text", text }], ...settings });
          return Promise.all([turnEnd(), started]).then(([end]) => end);
        },
        interrupt: async () =>
          server.request("turn/interrupt", { threadId, turnId: (await started).turn.id }),
        close: server.close,
      };
    },
  };
}
