import { existsSync } from "node:fs";
import type { FoundLog, SessionLog } from "../../generated/engine.js";
import { engine } from "../engine/engine.js";
import { hasCode, messageOf } from "../errors.js";
import type { Site } from "../recorder/site.js";
import { Slices } from "../recorder/slices.js";
import type { Workspace } from "../workspace.js";
import { Commits } from "./commits.js";
import { AGENT_LOGS, type LoggingAgent, logsUnder } from "./find-logs.js";
import { Gatherer } from "./gather.js";
import { type ImportReport, Tally } from "./report.js";
import { Saver } from "./save.js";
import { examine, isOwnFolder } from "./select.js";
import { Spool } from "./spool.js";

export interface ImportOptions {
  /** Only this session, with its subagents. */
  session?: string;
  /** Only this agent's sessions. */
  agent?: LoggingAgent;
  /** Logs, or folders to search for them, in place of the agents' own folders. */
  logs?: string[];
  /** Only turns that started at or after this time, in Unix milliseconds. */
  since?: number;
  /** False leaves a turn empty when its log tells of no edits, and asks git nothing. */
  git?: boolean;
  /** Report what would be imported, and store nothing. */
  dryRun?: boolean;
  /** In bytes of the logs. */
  onProgress?: (done: number, total: number) => void;
}

/** Adds the workspace's earlier turns from the agents' logs. Turns that the history has are left as they are. */
export async function importSessions(
  { site }: Workspace,
  options: ImportOptions = {},
): Promise<ImportReport> {
  const tally = new Tally();
  const slices = new Slices();
  const logs = await findLogs(site, options, tally, slices);
  tally.report.logs = logs.length;
  if (!logs.length) return tally.report;

  const spool = new Spool();
  try {
    const commits = options.git === false ? undefined : new Commits(site, spool);
    const gatherer = new Gatherer(site, spool, tally, slices, options.since ?? -Infinity, commits);
    const total = logs.reduce((sum, { size }) => sum + size, 0);
    let done = 0;
    const onRead = (bytes: number): void => {
      done += bytes;
      options.onProgress?.(done, total);
    };
    for (const log of logs) {
      await gatherer.read(log, onRead).catch((error) => {
        // Agents clear out their old logs.
        if (!hasCode(error, "ENOENT")) throw new Error(`Cannot import ${log.path}: ${messageOf(error)}`);
      });
    }
    const turns = spool.wantedTurns();
    await commits?.fill(turns, slices);
    if (options.dryRun) count(spool, turns, tally);
    else await new Saver(site, spool).saveAll(turns, tally, slices);
    return tally.report;
  } finally {
    spool.close();
  }
}

async function findLogs(
  site: Site,
  options: ImportOptions,
  tally: Tally,
  slices: Slices,
): Promise<SessionLog[]> {
  const { agent, session } = options;
  const homes = Object.entries(AGENT_LOGS).flatMap(([name, folders]) =>
    name === (agent ?? name) ? folders() : [],
  );
  const onError = (path: string, error: unknown): void => tally.problem(path, messageOf(error));
  const found = new Map<string, FoundLog>();
  for (const place of options.logs ?? homes.filter(existsSync)) {
    for (const path of logsUnder(place, onError)) {
      try {
        const log = examine(path);
        if (log && log.header.agent === (agent ?? log.header.agent)) found.set(path, log);
      } catch (error) {
        onError(path, error);
      }
      if (slices.isDue) await slices.pause();
    }
  }
  const logs = engine()
    .sessionLogs([...found.values()])
    .filter(({ cwd }) => isOwnFolder(site.disk, cwd));
  if (session === undefined) return logs;
  const meant = logs.find(({ header }) => header.session === session)?.session;
  return logs.filter((log) => log.session === meant);
}

function count(spool: Spool, turns: number[], tally: Tally): void {
  for (const id of turns) {
    const onEdit = tally.turn(spool.turn(id));
    for (const { edits } of spool.calls(id)) edits.forEach(onEdit);
  }
}
