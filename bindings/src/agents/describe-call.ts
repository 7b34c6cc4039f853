import type { ToolCall } from "../../generated/engine.js";
import { engine } from "../engine/engine.js";

/** What a tool's name and arguments say about the files it will change. */
export function describeCall(key: string, tool: string, args: unknown): ToolCall {
  return engine().describeCall(key, tool, JSON.stringify(args ?? null));
}
