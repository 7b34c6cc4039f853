// The agents that the tests run in print mode, each cut off from all but the mock model.
import { join } from "node:path";
import { installed, installedNode } from "../../../support/install.mjs";
import { printMode } from "./print-mode.mjs";

const PLATFORM = `${process.platform}-${process.arch}`;
const fileOf = (name, spec, path) => join(installed(`${name}-${spec.split("@").at(-1)}`, spec), path);
const call = (tool, input) => ({ tool, input });
const printing = (prompt, resumes) => [...(resumes ? ["--continue"] : []), "-p", prompt];
const QUIET = { privacy: { usageStatisticsEnabled: false }, telemetry: { enabled: false } };

const gemini = ({ url, at }) => ({
  program: installedNode(),
  args: (prompt, resumes) => [
    fileOf("gemini", "@google/gemini-cli@0.72.0", "@google/gemini-cli/bundle/gemini.js"),
    ...["-m", "gemini-2.5-flash", "--yolo", ...(resumes ? ["--resume", "latest"] : []), "-p", prompt],
  ],
  env: { GEMINI_API_KEY: "dummy", GOOGLE_GEMINI_BASE_URL: url, GEMINI_CLI_TRUST_WORKSPACE: "true" },
  settings: {
    ".gemini/settings.json": {
      ...QUIET,
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      security: { auth: { selectedType: "gemini-api-key" } },
    },
  },
  shell: (command) => call("run_shell_command", { command }),
  read: (path) => call("read_file", { file_path: at(path) }),
  write: (path, content) => call("write_file", { file_path: path, content }),
  edit: (path, old_string, new_string) =>
    call("replace", { file_path: path, old_string, new_string, instruction: "Edit it" }),
  mcp: (tool, input) => call(`mcp_turnback_${tool}`, input),
});

const opencode = ({ url, at }) => ({
  program: fileOf("opencode", "opencode-ai@1.19.5", `opencode-${PLATFORM}/bin/opencode`),
  args: (prompt, resumes) => ["run", ...(resumes ? ["--continue"] : []), prompt],
  env: {
    OPENCODE_DISABLE_AUTOUPDATE: "1",
    OPENCODE_DISABLE_MODELS_FETCH: "1",
    OPENCODE_DISABLE_DEFAULT_PLUGINS: "1",
    OPENCODE_DISABLE_LSP_DOWNLOAD: "1",
    npm_config_offline: "true",
  },
  settings: {
    ".config/opencode/opencode.json": {
      ...{ autoupdate: false, share: "disabled", model: "mock/mock", enabled_providers: ["mock"] },
      provider: {
        mock: {
          npm: "@ai-sdk/openai-compatible",
          options: { baseURL: `${url}/v1`, apiKey: "dummy" },
          models: { mock: {} },
        },
      },
    },
  },
  shell: (command) => call("bash", { command, description: "Run it" }),
  read: (path) => call("read", { filePath: at(path) }),
  write: (path, content) => call("write", { filePath: at(path), content }),
  edit: (path, oldString, newString) => call("edit", { filePath: at(path), oldString, newString }),
  mcp: (tool, input) => call(`turnback_${tool}`, input),
  subagent: (prompt) => call("task", { description: "Help", prompt, subagent_type: "general" }),
});

const copilot = ({ url, at }) => ({
  program: fileOf("copilot", "@github/copilot@1.0.102", `@github/copilot-${PLATFORM}/copilot`),
  args: (...turn) => [
    "--allow-all-tools",
    "--no-auto-update",
    "--disable-builtin-mcps",
    ...printing(...turn),
  ],
  env: {
    COPILOT_OFFLINE: "true",
    COPILOT_AUTO_UPDATE: "false",
    COPILOT_PROVIDER_TYPE: "openai",
    COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
    COPILOT_PROVIDER_API_KEY: "dummy",
    COPILOT_MODEL: "mock",
  },
  shell: (command) => call("bash", { command, description: "Run it" }),
  read: (path) => call("view", { path: at(path) }),
  write: (path, file_text) => call("create", { path: at(path), file_text }),
  edit: (path, old_str, new_str) => call("edit", { path: at(path), old_str, new_str }),
  mcp: (tool, input) => call(`turnback-${tool}`, input),
});

const qwen = ({ url, at }) => ({
  program: installedNode(),
  args: (...turn) => [
    fileOf("qwen", "@qwen-code/qwen-code@0.24.4", "@qwen-code/qwen-code/cli-entry.js"),
    ...["--yolo", ...printing(...turn)],
  ],
  env: { OPENAI_API_KEY: "dummy", OPENAI_BASE_URL: `${url}/v1`, OPENAI_MODEL: "mock" },
  settings: {
    ".qwen/settings.json": {
      ...QUIET,
      general: { enableAutoUpdate: false },
      memory: { enableManagedAutoMemory: false, enableManagedAutoDream: false },
      security: { auth: { selectedType: "openai" } },
    },
  },
  shell: (command) => call("run_shell_command", { command, is_background: false }),
  read: (path) => call("read_file", { file_path: at(path) }),
  write: (path, content) => call("write_file", { file_path: at(path), content }),
  edit: (path, old_string, new_string) => call("edit", { file_path: at(path), old_string, new_string }),
  mcp: (tool, input) => call(`mcp__turnback__${tool}`, input),
});

const pi = ({ url }) => ({
  program: installedNode(),
  args: (...turn) => [
    fileOf(
      "pi",
      "@earendil-works/pi-coding-agent@1.11.0",
      "@earendil-works/pi-coding-agent/dist/bundle/cli.js",
    ),
    ...["--provider", "mock", "--model", "mock", ...printing(...turn)],
  ],
  env: { PI_OFFLINE: "1", PI_SKIP_VERSION_CHECK: "1" },
  settings: {
    ".pi/agent/models.json": {
      providers: {
        mock: { baseUrl: `${url}/v1`, api: "openai-completions", apiKey: "dummy", models: [{ id: "mock" }] },
      },
    },
  },
  shell: (command) => call("bash", { command }),
  read: (path) => call("read", { path }),
  write: (path, content) => call("write", { path, content }),
  edit: (path, oldText, newText) => call("edit", { path, edits: [{ oldText, newText }] }),
  mcp: (tool, input) => call(`mcp__turnback__${tool}`, input),
});

const kimi = ({ url }) => ({
  program: installedNode(),
  args: (...turn) => [
    fileOf("kimi", "@moonshot-ai/kimi-code@2.11.1", "@moonshot-ai/kimi-code/dist/main.mjs"),
    ...printing(...turn),
  ],
  env: {
    KIMI_DISABLE_TELEMETRY: "1",
    KIMI_CODE_NO_AUTO_UPDATE: "1",
    KIMI_CODE_MODEL_CATALOG_REFRESH_ON_START: "0",
    KIMI_CODE_MODEL_CATALOG_REFRESH_INTERVAL_MS: "0",
    KIMI_MODEL_PROVIDER_TYPE: "openai",
    KIMI_MODEL_BASE_URL: `${url}/v1`,
    KIMI_MODEL_API_KEY: "dummy",
    KIMI_MODEL_NAME: "mock",
  },
  settings: { ".kimi-code/config.toml": "telemetry = false\n" },
  shell: (command) => call("Bash", { command }),
  read: (path) => call("Read", { path }),
  write: (path, content) => call("Write", { path, content }),
  edit: (path, old_string, new_string) => call("Edit", { path, old_string, new_string }),
  mcp: (tool, input) => call(`mcp__turnback__${tool}`, input),
});

export const PRINTING = Object.fromEntries(
  Object.entries({ gemini, opencode, copilot, qwen, pi, kimi }).map(([name, it]) => [
    name,
    printMode(name, it),
  ]),
);
