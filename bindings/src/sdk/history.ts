/** Questions about the history, for any host that can offer a model a tool. */
import TOOLS from "../../../engine/src/history/tools.json";
import type { Blame, ToolContext as Caller, Recorded, Revert } from "../../generated/engine.js";
import type { Workspace } from "./workspace.js";

export type { Blame, BlameRun, Origin } from "../../generated/engine.js";

export interface ToolContext extends Caller {
  /** Rejects to stop a revert, as a host's sandbox may. It is given the history's name for the file. */
  beforeWrite?(path: string): Promise<void>;
}

type Property = { type: "string" | "integer" | "boolean"; description: string };

export interface HistoryTool {
  name: string;
  description: string;
  inputSchema: {
    type: "object";
    properties: Record<string, Property>;
    required: string[];
    additionalProperties: false;
  };
  /** It changes no file. */
  readOnly: boolean;
  /** Checks the arguments itself. Resolves to text for the model, or rejects with a message for it. */
  run(workspace: Workspace, args: unknown, context?: ToolContext): Promise<string>;
}

function runnerOf(name: string): HistoryTool["run"] {
  return async ({ engine }, given, { beforeWrite, cwd, session, byUser } = {}) => {
    const request = { name, args: given ?? null, caller: { cwd, session, byUser } };
    if (name !== "revert_file") return engine.inOrder("runTool", request);
    const revert = await engine.inOrder<Revert>("prepareRevert", request);
    await beforeWrite?.(revert.path);
    return engine.inOrder("revertFile", { ...request, revert });
  };
}

export const HISTORY_TOOLS: readonly HistoryTool[] = (TOOLS as unknown as Omit<HistoryTool, "run">[]).map(
  (tool) => ({ ...tool, run: runnerOf(tool.name) }),
);

/** The `[sha256: …]` text to add to a file tool's result, given what recording its `callEnd` answered. */
export function versionNote({ engine }: Workspace, { versions }: Recorded): string | undefined {
  return versions.length ? engine.ask("versionNote", versions) : undefined;
}

/**
 * What to tell the model if a shell command would rewrite source files in place; nothing if it may run.
 * Ask only while the `shellGuard` setting is on.
 */
export function shellDenial({ engine }: Workspace, command: string, cwd?: string): string | undefined {
  return engine.ask("shellDenial", { command, cwd });
}

/** The turn and prompt behind each line of a file as it is on disk. Rejects for a private or binary file. */
export function why({ engine }: Workspace, path: string, cwd?: string): Promise<Blame> {
  return engine.inOrder("why", { path, cwd });
}
