import type { Edit } from "../../generated/engine.js";
import type { SpooledTurn } from "./spool.js";

const MAX_PROBLEMS = 100;

export interface ImportedSession {
  agent: string;
  session: string;
  /** Of its first imported turn. */
  prompt: string;
  startedAt: number;
  turns: number;
  /** How many of those turns show git commits, for want of edits in the log. */
  fromGit: number;
  files: string[];
}

export interface ImportProblem {
  log: string;
  /** The row that was skipped. Missing if the problem is not that of one row. */
  line?: number;
  problem: string;
}

export interface ImportReport {
  /** Logs of this workspace that were read. */
  logs: number;
  /** Those that had something new, oldest first. */
  sessions: ImportedSession[];
  /** Turns that the history already had. */
  known: number;
  /** Turns left for later, since they seem to be running still. */
  running: number;
  /** The first hundred. */
  problems: ImportProblem[];
  problemCount: number;
}

/** Builds the report. */
export class Tally {
  readonly report: ImportReport = {
    logs: 0,
    sessions: [],
    known: 0,
    running: 0,
    problems: [],
    problemCount: 0,
  };
  private readonly sessions = new Map<string, { summary: ImportedSession; paths: Set<string> }>();

  problem(log: string, problem: string, line?: number): void {
    if (this.report.problemCount++ < MAX_PROBLEMS) this.report.problems.push({ log, line, problem });
  }

  /** Gives the function that counts the turn's edits. */
  turn({ agent, session, prompt, startedAt, commits }: SpooledTurn): (edit: Edit) => void {
    const { summary, paths } = this.sessions.get(session) ?? {
      summary: { agent, session, prompt, startedAt, turns: 0, fromGit: 0, files: [] as string[] },
      paths: new Set<string>(),
    };
    this.sessions.set(session, { summary, paths });
    if (!summary.turns++) this.report.sessions.push(summary);
    if (commits) summary.fromGit++;
    return ({ path }) => {
      if (!paths.has(path)) summary.files.push(path);
      paths.add(path);
    };
  }
}
