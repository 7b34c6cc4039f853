/** What the page and the host half say to each other. */
import type { Method } from "turnback/protocol";

export interface Request {
  /** The DSH session on screen. It decides the workspace and the sandbox policy. */
  session: string;
  method: Method | "open" | "totals";
  request?: unknown;
}

export type Answer = { value: unknown } | { error: string };

/** Requests travel in batches, since every row of a chat asks for its changes at the same moment. */
export type Exchange = (requests: Request[]) => Promise<Answer[]>;

/** The answer to `open`. */
export interface Opened {
  /** The workspace. It is missing if the session's files are not on this machine. */
  root?: string;
  subagent: boolean;
  /**
   * The session that its turns are recorded under, then those it was forked from. A fork's log begins with
   * copies of older events, so an event belongs to the first of these that existed at its time.
   */
  lineage: { id: string; createdAt: number }[];
}
