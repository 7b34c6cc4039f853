import type { Edit, LoggedCall, LoggedTurn } from "../../generated/engine.js";
import { Database } from "../store/sqlite.js";

const PAGE = 200;

/** Temporary tables go to a file that has no name, so not even a crash leaves their contents behind. */
const SCHEMA = `
PRAGMA temp_store = FILE;
CREATE TEMP TABLE turns (
  id INTEGER PRIMARY KEY, session TEXT NOT NULL, started_at REAL NOT NULL, wanted INTEGER NOT NULL, data TEXT NOT NULL
);
CREATE TEMP TABLE names (name TEXT PRIMARY KEY, turn INTEGER NOT NULL) WITHOUT ROWID;
CREATE INDEX turns_by_time ON turns (session, started_at);
CREATE TEMP TABLE calls (id INTEGER PRIMARY KEY, turn INTEGER NOT NULL, name TEXT NOT NULL, data TEXT, UNIQUE (turn, name));
CREATE TEMP TABLE edits (call INTEGER NOT NULL, path TEXT NOT NULL, at REAL NOT NULL, data TEXT NOT NULL);
CREATE INDEX edits_by_call ON edits (call);
CREATE INDEX edits_by_path ON edits (path, at);
CREATE TEMP TABLE texts (hash TEXT PRIMARY KEY, bytes BLOB NOT NULL);
PRAGMA temp.journal_mode = OFF;
BEGIN;
`;

export interface SpooledTurn extends LoggedTurn {
  agent: string;
  session: string;
  uniqueKeys: boolean;
  source: string;
  /** Of the commits that stand in for its edits. */
  commits?: string[];
}

export interface Slot {
  id: number;
  /** The calls of a turn that is not wanted are dropped. */
  wanted: number;
}

export type SpooledCall = Omit<LoggedCall, "edits" | "presumedNew"> & { subagent?: string };

/** Holds what the logs said, off the heap, until the turns of all sessions can be stored in order of time. */
export class Spool {
  private readonly db = new Database(":memory:");

  constructor() {
    this.db.exec(SCHEMA);
  }

  addTurn(names: string[], turn: SpooledTurn, wanted: boolean): Slot {
    const sql = "INSERT INTO turns (session, started_at, wanted, data) VALUES (?, ?, ?, ?)";
    const id = this.db.insert(sql, turn.session, turn.startedAt, +wanted, JSON.stringify(turn));
    for (const name of names) this.db.run("INSERT OR IGNORE INTO names VALUES (?, ?)", name, id);
    return { id, wanted: +wanted };
  }

  updateTurn(id: number, turn: SpooledTurn, wanted = true): void {
    this.db.run("UPDATE turns SET data = ?, wanted = ? WHERE id = ?", JSON.stringify(turn), +wanted, id);
  }

  turn(id: number): SpooledTurn {
    return this.db.record("SELECT data FROM turns WHERE id = ?", id) as SpooledTurn;
  }

  named(name: string | undefined): Slot | undefined {
    return this.db.row("SELECT id, wanted FROM names JOIN turns ON turn = id WHERE name = ?", name ?? null);
  }

  /** The session's latest turn at that time. */
  during(session: string, at: number): Slot | undefined {
    const sql = `SELECT id, wanted FROM turns WHERE session = ? AND started_at <= ?
      ORDER BY started_at DESC LIMIT 1`;
    return this.db.row(sql, session, at);
  }

  /** Oldest first. */
  wantedTurns(): number[] {
    return this.db.records("SELECT id AS data FROM turns WHERE wanted ORDER BY started_at, id");
  }

  /** Does nothing if the turn has a call of that name. Without `call`, the edits belong to none. */
  addCall(turn: number, name: string, call: SpooledCall | undefined, edits: Edit[]): void {
    const sql = "INSERT OR IGNORE INTO calls (turn, name, data) VALUES (?, ?, ?)";
    if (!this.db.run(sql, turn, name, call ? JSON.stringify(call) : null)) return;
    for (const edit of edits) {
      const sql = "INSERT INTO edits VALUES ((SELECT max(id) FROM calls), ?, ?, ?)";
      this.db.run(sql, edit.path, edit.at, JSON.stringify(edit));
    }
  }

  /** In the order in which they ended. */
  *calls(turn: number): Generator<{ call: SpooledCall | null; edits: Edit[] }> {
    const order = "SELECT id AS data FROM calls WHERE turn = ? ORDER BY calls.data ->> 'endedAt', id";
    const ids = this.db.records<number>(order, turn);
    const sql = `SELECT json_object('call', json(data), 'edits',
        json((SELECT json_group_array(json(data)) FROM edits WHERE call = calls.id))) AS data
      FROM json_each(?) AS page JOIN calls ON calls.id = page.value ORDER BY page.key`;
    for (let start = 0; start < ids.length; start += PAGE) {
      yield* this.db.records<never>(sql, JSON.stringify(ids.slice(start, start + PAGE)));
    }
  }

  hasEdits(turn: number, moreThan = 0): boolean {
    const sql = "SELECT 1 FROM calls JOIN edits ON call = id WHERE turn = ? LIMIT 1 OFFSET ?";
    return !!this.db.value(sql, turn, moreThan);
  }

  latestEdit(path: string, until: number): Edit | undefined {
    const sql = "SELECT data FROM edits WHERE path = ? AND at <= ? ORDER BY at DESC, rowid DESC LIMIT 1";
    return this.db.record(sql, path, until);
  }

  addText(hash: string, bytes: Uint8Array): void {
    this.db.run("INSERT OR IGNORE INTO texts VALUES (?, ?)", hash, bytes);
  }

  text(hash: string): Uint8Array | undefined {
    return this.db.value("SELECT bytes FROM texts WHERE hash = ?", hash);
  }

  close(): void {
    // libsql keeps the connection, and so the file, until its statements are collected.
    this.db.exec("COMMIT; PRAGMA temp_store = MEMORY");
    this.db.close();
  }
}
