/** What the page and the host half say to each other. */
import type { Method } from "turnback/protocol";

export interface Request {
  /** The DSH session on screen. It decides the workspace and the sandbox policy. */
  session: string;
  method: Method | "open" | "totals" | "resolve" | "endBefore";
  request?: unknown;
}

export type Answer = { value: unknown } | { error: string; kind?: string };

/** Requests travel in batches, since every row of a chat asks for its changes at the same moment. */
export type Exchange = (requests: Request[]) => Promise<Answer[]>;

/** The answer to `open`. */
export interface Opened {
  /** The session's files are on the machine that runs DSH. */
  local: boolean;
  subagent: boolean;
  /**
   * The session that its turns are recorded under, then those it was forked from. A fork's log begins with
   * copies of older events, so an event belongs to the first of these that existed at its time.
   */
  lineage: { id: string; createdAt: number }[];
}
