/** Paseo's tool-call rows as the calls of a report. */
import type { TimelineItem, ToolDetail } from "@getpaseo/plugin/server";
import { describeCall, type EditRecord, type ReportedCall } from "turnback/host";
import type { Heard } from "./report.js";
import type { Row } from "./timeline.js";

const TRUNCATED = /\.\.\.\[truncated \d+ chars\]\s*$/;
/** Paseo keeps only the first file of each. */
export const CODEX_PATCH = "apply_patch";

/** Paseo drops empty strings, so a missing side is an empty one. */
function recordOf(
  path: string,
  { type, oldString, newString, unifiedDiff, content }: ToolDetail,
): EditRecord {
  if (type === "write") return { kind: "write", path, content: content ?? "" };
  if (unifiedDiff && !TRUNCATED.test(unifiedDiff)) return { kind: "patch", path, diff: unifiedDiff };
  if (oldString) return { kind: "replace", path, before: oldString, after: newString ?? "" };
  return newString ? { kind: "write", path, content: newString } : { kind: "touch", path };
}

function effectOf({ name = "", status, detail }: TimelineItem): Pick<ReportedCall, "reach" | "records"> {
  const succeeded = status === "completed";
  switch (detail?.type) {
    case "edit":
    case "write":
      // One that failed or was cut short may have written anything, or nothing.
      if (!succeeded || !detail.filePath) return { reach: "anywhere" };
      return {
        reach: name === CODEX_PATCH ? "anywhere" : "named",
        records: [recordOf(detail.filePath, detail)],
      };
    case "shell":
    case "worktree_setup":
      return { reach: "anywhere" };
    case "unknown": {
      const { reach, paths = [] } = describeCall("", name, detail.input);
      return { reach, records: succeeded ? paths.map((path) => ({ kind: "touch", path })) : [] };
    }
    default:
      return { reach: "nowhere" };
  }
}

/** A call that waits for permission runs only once the user has answered. */
export function callsIn(rows: Row[], endedAt: number, heard: Heard | undefined): ReportedCall[] {
  const { permissions = [], callStarts } = heard ?? {};
  const lastRows = new Map(rows.map(({ item }, index) => [item.callId, index]));
  const calls = new Map<string, ReportedCall>();
  rows.forEach(({ item, at }, index) => {
    if (item.type !== "tool_call" || !item.callId) return;
    const isRunning = item.status === "running";
    // A row may have been updated since its call began, so its own time is only the latest possible.
    const earliest = callStarts?.notBefore(item.callId) || (rows[index - 1]?.at ?? at);
    const hasOwnStart = isRunning && lastRows.get(item.callId) !== index;
    const startedAt = calls.get(item.callId)?.startedAt ?? (hasOwnStart ? at : Math.min(earliest, at));
    const call = { key: item.callId, tool: item.name ?? "", startedAt, endedAt: isRunning ? endedAt : at };
    calls.set(item.callId, { ...call, ...effectOf(item) });
  });
  return [...calls.values()]
    .map((call) => ({
      ...call,
      startedAt: Math.max(call.startedAt, ...permissions.filter((at) => at <= call.endedAt)),
    }))
    .sort((one, other) => one.endedAt - other.endedAt);
}
