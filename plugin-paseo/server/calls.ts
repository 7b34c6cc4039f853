/** Paseo's tool-call rows as the calls of a report. */
import type { TimelineItem, ToolDetail } from "@getpaseo/plugin/server";
import { describeCall, type EditRecord, type ReportedCall } from "turnback/host";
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

/** `permissions` are the times at which the user answered a prompt. A call runs only from then on. */
export function callsIn(rows: Row[], endedAt: number, permissions: number[]): ReportedCall[] {
  const calls = new Map<string, ReportedCall>();
  rows.forEach(({ item, at }, index) => {
    if (item.type !== "tool_call" || !item.callId) return;
    const isRunning = item.status === "running";
    // A call that is first heard of when it is over began some time after the row before it.
    const startedAt = calls.get(item.callId)?.startedAt ?? (isRunning ? at : (rows[index - 1]?.at ?? at));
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
