import { resolve } from "node:path";
import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import type { ImportProgress, ImportReport, ImportRequest, LogEntry } from "../../generated/engine.js";
import { ask } from "../engine/engine.js";
import type { Workspace } from "./workspace.js";

export type { ImportedSession, ImportProblem, ImportReport } from "../../generated/engine.js";

export interface ImportOptions extends ImportRequest {
  /** In bytes of the logs. */
  onProgress?: (done: number, total: number) => void;
}

/** What one chunk of a log said, with the texts that its edits name. */
export interface LogBatch {
  entries: LogEntry[];
  texts: Map<string, Uint8Array>;
}

let lastHandle = 0;

/** Adds the workspace's earlier turns from the agents' logs. Turns that the history has are left as they are. */
export async function importSessions(
  { engine }: Workspace,
  { onProgress, ...request }: ImportOptions = {},
): Promise<ImportReport> {
  const handle = ++lastHandle;
  try {
    engine.ask("beginImport", { ...request, handle });
    for (;;) {
      const { done, total, rest, report } = await engine.inOrder<ImportProgress>("stepImport", handle);
      if (total) onProgress?.(done, total);
      if (report) return report;
      await (rest ? sleep(rest) : nextTurn());
    }
  } finally {
    ask("endWork", handle);
  }
}

type Step = [entries: LogEntry[], texts: [hash: string, base64: string][], offset: number];

/** Reads a log of DSH, Claude Code or Codex, a chunk at a time. */
export function* readAgentLog(path: string, onRead?: (bytes: number) => void): Generator<LogBatch> {
  const handle = ++lastHandle;
  try {
    ask("beginLog", { handle, path: resolve(path) });
    for (let read = 0; ; ) {
      const step = ask<Step | undefined>("stepLog", handle);
      if (!step) return;
      const [entries, texts, offset] = step;
      if (offset > read) onRead?.(offset - read);
      read = offset;
      yield { entries, texts: new Map(texts.map(([hash, text]) => [hash, Buffer.from(text, "base64")])) };
    }
  } finally {
    ask("endWork", handle);
  }
}
