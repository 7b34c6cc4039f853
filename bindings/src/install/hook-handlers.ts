import { type AgentName, hookToolOf, SERVER_NAME } from "../agents/names.js";
import { commandLine, type Launch } from "./launch.js";
import { type Table, valueAt } from "./settings-file.js";

const CALL = ["tool_name", "tool_use_id", "tool_input"];

/** The fields that the server is sent: `common` ones, and each event's own. Codex fails on a missing one. */
const FIELDS: Record<AgentName, { common: string[]; events: Record<string, string[]> }> = {
  "claude-code": {
    common: ["prompt_id", "agent_id"],
    events: {
      UserPromptSubmit: ["prompt"],
      PreToolUse: CALL,
      PostToolUse: [...CALL, "duration_ms", "tool_response.originalFile", "tool_response.backgroundTaskId"],
      PostToolUseFailure: [...CALL, "duration_ms"],
      SubagentStart: [],
      SubagentStop: [],
      Stop: [],
      StopFailure: [],
    },
  },
  codex: {
    common: [],
    events: {
      SessionStart: ["source"],
      UserPromptSubmit: ["turn_id", "prompt"],
      PreToolUse: ["turn_id", ...CALL],
      PostToolUse: ["turn_id", ...CALL],
      SubagentStart: ["turn_id", "agent_id"],
      SubagentStop: ["turn_id", "agent_id"],
      Stop: ["turn_id"],
      Interrupt: ["turn_id"],
    },
  },
};

const STANDBY_EVENTS = ["UserPromptSubmit", "SubagentStop", "Stop", "StopFailure", "Interrupt"];

export const eventsOf = (agent: AgentName): string[] => Object.keys(FIELDS[agent].events);

/** In seconds: past the wait for a first capture, or the most that Codex allows. */
const timeoutOf = (event: string): number => (event === "Interrupt" || event === "SessionEnd" ? 3 : 60);

/** Our handlers for each event. `withServer` sends events to the MCP server instead of a new process. */
export function handlersFor(agent: AgentName, launch: Launch, withServer: boolean): Map<string, Table[]> {
  const command = (event: string, ...flags: string[]): Table => ({
    type: "command",
    command: commandLine({ ...launch, args: [...launch.args, "hook", agent, ...flags] }),
    ...(process.platform === "win32" && agent === "claude-code" && { shell: "powershell" }),
    timeout: timeoutOf(event),
  });
  const call = (event: string): Table => ({
    type: "mcp_tool",
    server: SERVER_NAME,
    tool: hookToolOf(agent),
    input: templateOf(agent, event),
    timeout: timeoutOf(event),
  });
  if (!withServer) {
    return new Map(
      ["SessionStart", ...eventsOf(agent), "SessionEnd"].map((event) => [event, [command(event)]]),
    );
  }
  const standby = (event: string): Table[] =>
    STANDBY_EVENTS.includes(event) ? [command(event, "--standby")] : [];
  return new Map(eventsOf(agent).map((event) => [event, [call(event), ...standby(event)]]));
}

function templateOf(agent: AgentName, event: string): Table {
  const { common, events } = FIELDS[agent];
  const template: Table = {};
  for (const path of [
    "hook_event_name",
    "session_id",
    "cwd",
    "transcript_path",
    ...common,
    ...(events[event] ?? []),
  ]) {
    const [outer = path, inner] = path.split(".");
    const placeholder = `\${${path}}`;
    template[outer] = inner ? { ...(template[outer] as Table), [inner]: placeholder } : placeholder;
  }
  return template;
}

/** Whichever copy of Turnback wrote it, and wherever that copy was. */
export function isOurs(handler: unknown, agent: AgentName): boolean {
  const command = valueAt(handler, "command");
  if (typeof command !== "string")
    return valueAt(handler, "tool") === hookToolOf(agent) && valueAt(handler, "server") === SERVER_NAME;
  const plain = command.replaceAll("'", "").replace(/ --standby$/, "");
  return /^(export |\$env:)TURNBACK_HOME=/.test(plain) && plain.endsWith(` hook ${agent}`);
}
