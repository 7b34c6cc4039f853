import type { ToolCall } from "../../generated/engine.js";
import { ask, toJson } from "../engine/engine.js";

/** What a tool's name and arguments say about the files it will change. */
export function describeCall(key: string, tool: string, args: unknown): ToolCall {
  return ask("describeCall", { key, tool, args: toJson(args) });
}
