/** Finding one turn's rows in an agent's timeline. */
import type { Timeline, TimelineEntry } from "@getpaseo/plugin/server";
import type { AgentRecord } from "./data.js";

const PAGE_ROWS = 500;

export interface Row extends TimelineEntry {
  at: number;
}

export interface Bounds {
  /** It may be missing, or be an earlier turn's too. */
  turnId: string | null;
  cursor: AgentRecord["cursor"];
  /** When the plugin heard of the turn's start, if it did, and of its end. */
  heardStart: number | undefined;
  heardEnd: number;
}

export interface TurnRows {
  /** Oldest first. */
  rows: Row[];
  incomplete: boolean;
  cursor: AgentRecord["cursor"];
}

async function* newestFirst(timeline: Timeline): AsyncGenerator<Row & { epoch: string }> {
  const request = { limit: PAGE_ROWS, projection: "canonical" } as const;
  let page = await timeline.refetch({ ...request, direction: "tail" });
  const { epoch } = page;
  for (;;) {
    if (page.error || page.gap || page.staleCursor || page.epoch !== epoch)
      throw new Error(page.error || "The timeline changed while it was being read.");
    for (const entry of page.entries.toReversed())
      yield { ...entry, epoch, at: new Date(entry.timestamp).getTime() };
    if (!page.hasOlder) return;
    if (!page.entries.length || !page.startCursor)
      throw new Error("The timeline gives no way to its older rows.");
    page = await timeline.refetch({ ...request, direction: "before", cursor: page.startCursor });
  }
}

type Verdict = "take" | "skip" | "first" | "stop";

/** What to do with a row, going backwards. `found` says that a later row was the turn's. */
function judge({ item, turnId, at }: Row, bounds: Bounds, found: boolean): Verdict {
  const isPrompt = item.type === "user_message";
  if (item.type === "plugin") return "skip";
  if (turnId && turnId !== bounds.turnId) return found || at < (bounds.heardStart ?? 0) ? "stop" : "skip";
  // A prompt sent after the start only steers the turn.
  if (turnId) return isPrompt && at <= (bounds.heardStart ?? 0) ? "first" : "take";
  if (at > bounds.heardEnd || (isPrompt && !found)) return "skip";
  if (isPrompt) return "first";
  if (bounds.turnId === null) return "take";
  // Rows replayed from an earlier run of the agent have no turn.
  return item.type === "tool_call" || item.type === "assistant_message" ? "stop" : "skip";
}

/** Never rejects: what could not be read makes the turn incomplete. */
export async function readTurn(timeline: Timeline, bounds: Bounds): Promise<TurnRows> {
  const rows: Row[] = [];
  let { cursor } = bounds;
  let failed = false;
  try {
    for await (const row of newestFirst(timeline)) {
      if (row.epoch === bounds.cursor?.epoch && row.seqEnd <= bounds.cursor.seq) break;
      const verdict = judge(row, bounds, rows.length > 0);
      if (verdict === "stop") break;
      if (verdict === "skip") continue;
      if (rows.push(row) === 1) cursor = { epoch: row.epoch, seq: row.seqEnd };
      if (verdict === "first") break;
    }
  } catch (error) {
    console.error("Turnback could not read all of a turn:", error);
    failed = true;
  }
  return { rows: rows.reverse(), incomplete: failed, cursor };
}
