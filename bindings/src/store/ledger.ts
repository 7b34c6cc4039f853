import type { Call, Edit, Scope, Turn } from "../../generated/engine.js";
import type { Privacy } from "./privacy.js";
import type { Database, SqlValue } from "./sqlite.js";
import { type Versions, versionIn } from "./versions.js";

/** A turn silent for this long is taken to have died with its agent. */
export const RUNNING_MS = 30 * 60_000;
/** After this long a call can no longer come back to claim anything. */
const LIVE_MS = 24 * 3_600_000;

/** Turns, calls and edits. */
export class Ledger {
  /** Whether the open transaction has changed any of them. */
  changed = false;

  constructor(
    private readonly db: Database,
    private readonly versions: Versions,
    private readonly privacy: Privacy,
  ) {}

  /** Numbers are never used twice, even once their rows are gone. */
  next(table: "turns" | "calls" | "edits"): number {
    return (this.db.value<number>("SELECT seq FROM sqlite_sequence WHERE name = ?", table) ?? 0) + 1;
  }

  turn(turn: number): Turn | undefined {
    return this.db.record("SELECT data FROM turns WHERE turn = ?", turn);
  }

  turnByKey(session: string, key: string): Turn | undefined {
    const sql =
      "SELECT data FROM turns WHERE turn = (SELECT turn FROM turn_keys WHERE session = ? AND key = ?)";
    return this.db.record(sql, session, key);
  }

  /** The latest that was recorded, not imported. */
  latestTurn(session: string): Turn | undefined {
    const sql =
      "SELECT data FROM turns WHERE session = ? AND data ->> 'source' IS NULL ORDER BY turn DESC LIMIT 1";
    return this.db.record(sql, session);
  }

  running(now: number): Turn[] {
    const sql = "SELECT data FROM turns WHERE ended_at IS NULL AND active_at > ? ORDER BY active_at";
    return this.db.records(sql, now - RUNNING_MS);
  }

  /** A recorded turn is placed last in the log, whatever the clock says; an imported one by its time. */
  saveTurn(turn: Turn): void {
    const place = turn.source
      ? Math.min(turn.startedAt, Date.now())
      : Math.max(turn.startedAt, this.db.value<number>("SELECT max(place) FROM turns") ?? 0);
    const sql = `INSERT INTO turns (turn, data, active_at, place) VALUES (?, ?, ?, ?)
      ON CONFLICT DO UPDATE SET data = excluded.data`;
    this.db.run(sql, turn.turn, JSON.stringify(turn), turn.startedAt, place);
    this.changed = true;
  }

  /** Several of a host's keys can name one turn: a subagent's, or an automatic prompt's. */
  nameTurn(turn: number, session: string, key: string): void {
    const sql = `INSERT INTO turn_keys VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET turn = excluded.turn
      WHERE NOT EXISTS (SELECT 1 FROM turns WHERE turns.turn = turn_keys.turn)`;
    this.db.run(sql, session, key, turn);
  }

  noteActivity(turn: number, now: number): void {
    this.db.run("UPDATE turns SET active_at = ? WHERE turn = ?", now, turn);
  }

  call(session: string, key: string): Call | undefined {
    return this.db.record("SELECT data FROM calls WHERE session = ? AND key = ?", session, key);
  }

  liveCalls(now: number): Call[] {
    const sql =
      "SELECT data FROM calls INDEXED BY live_calls WHERE live AND data ->> 'startedAt' > ? ORDER BY id";
    return this.db.records(sql, now - LIVE_MS);
  }

  recentCalls(): Call[] {
    return this.db.records("SELECT data FROM calls WHERE NOT live ORDER BY id DESC LIMIT 1000");
  }

  /** A key names one call, so an earlier call that had this key gets another. */
  saveCall(call: Call): void {
    const rename = `UPDATE calls SET data = json_set(data, '$.key', key || '#' || id)
      WHERE session = ? AND key = ? AND id < ?`;
    this.db.run(rename, call.session, call.key, call.id);
    this.db.run("REPLACE INTO calls (id, data) VALUES (?, ?)", call.id, JSON.stringify(call));
    this.changed = true;
  }

  /** The edits that meet an SQL condition, oldest first. */
  edits(condition: string, ...values: SqlValue[]): Edit[] {
    return this.db.records(`SELECT data FROM edits WHERE ${condition} ORDER BY id`, ...values);
  }

  editsById(ids: number[]): Edit[] {
    return this.edits("id IN (SELECT value FROM json_each(?))", JSON.stringify(ids));
  }

  /** The edits that one look at the disk found together with this one. */
  siblings(edit: number): Edit[] {
    return this.edits("look = (SELECT look FROM edits WHERE id = ?)", edit);
  }

  /** What other turns have listed since the call began, apart from the edits of their file tools. */
  editsBeside({ startedAt, turn }: Call): Edit[] {
    const condition = `id IN (SELECT id FROM edits WHERE data ->> 'at' > ?) AND turn != ?
      AND (SELECT calls.data ->> 'reach' FROM calls WHERE calls.id = edits.call) IS NOT 'named'`;
    return this.edits(condition, startedAt, turn);
  }

  /** At least the scope's edits; the core narrows them. */
  editsIn(scope: Scope): Edit[] {
    const ofSession = "turn IN (SELECT turn FROM turns WHERE session = ?)";
    switch (scope?.kind) {
      case "turn":
        return this.edits("turn = ?", this.existing(scope.turn).turn);
      case "since": {
        const sessions = JSON.stringify([this.existing(scope.turn).session, ...(scope.forks ?? [])]);
        const turns = `SELECT turn FROM turns WHERE session IN (SELECT value FROM json_each(?))
          AND (place, turn) >= (SELECT place, turn FROM turns WHERE turn = ?)`;
        return this.edits(`turn IN (${turns})`, sessions, scope.turn);
      }
      case "session":
        return this.edits(ofSession, String(scope.session));
      case "call":
        return this.edits("call = ?", this.call(String(scope.session), String(scope.key))?.id ?? 0);
      case "pending":
        return scope.session ? this.edits(`pending AND ${ofSession}`, scope.session) : this.edits("pending");
      case "change":
        return this.editsById(String(scope.id).split(",").map(Number));
      case "edit": {
        const siblings = this.siblings(Number(scope.edit));
        const own = siblings.find((edit) => edit.id === scope.edit);
        if (!own) throw new Error(`There is no edit ${scope.edit}.`);
        return siblings.filter((edit) => edit.call === own.call);
      }
      default:
        throw new Error(`Invalid scope: ${JSON.stringify(scope)}`);
    }
  }

  existing(number: number): Turn {
    const turn = Number.isInteger(number) ? this.turn(number) : undefined;
    if (turn) return turn;
    const wasDropped = number >= 1 && number < this.next("turns");
    throw new Error(
      wasDropped ? `Turn ${number} is no longer in the history.` : `There is no turn ${number}.`,
    );
  }

  private turnsOf(edits: number[]): number[] {
    const sql = "SELECT DISTINCT turn AS data FROM edits WHERE id IN (SELECT value FROM json_each(?))";
    return edits.length ? this.db.records(sql, JSON.stringify(edits)) : [];
  }

  /** Adds the edits whose id is zero, as found together, and replaces the others. */
  saveEdits(edits: Edit[], undo: number | null = null): void {
    if (!edits.length) return;
    this.privacy.follow(edits.filter(({ id }) => !id));
    const look = this.next("edits");
    const era = this.next("turns") - 1;
    // A turn that loses an edit is summed up again too.
    const turns = new Set<number | undefined>(this.turnsOf(edits.flatMap(({ id }) => id || [])));
    let id = look;
    for (const edit of edits) {
      turns.add(edit.turn);
      if (edit.id) {
        this.db.run("UPDATE edits SET data = ? WHERE id = ?", JSON.stringify(edit), edit.id);
        continue;
      }
      const [before, after] = [versionIn(edit.before), versionIn(edit.after)];
      if (before) this.versions.keepDerived(before);
      if (after) this.versions.keepDerived(after, before);
      const sql = "INSERT INTO edits (id, data, look, era, undo) VALUES (?, ?, ?, ?, ?)";
      this.db.run(sql, id, JSON.stringify({ ...edit, id: id++ }), look, era, undo);
    }
    for (const turn of turns) {
      this.db.run("UPDATE turns SET summary = NULL, serial = serial + 1 WHERE turn = ?", turn ?? 0);
    }
    this.changed = true;
  }
}
