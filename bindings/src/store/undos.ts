import type { Mark } from "../../generated/engine.js";
import type { Database } from "./sqlite.js";

export interface StoredMark {
  id: number;
  mark: Mark;
}

/** The undos that can still be redone, and the statuses each one changed. */
export class Undos {
  constructor(private readonly db: Database) {}

  add(at: number, marks: Mark[]): number {
    const undo = this.db.insert("INSERT INTO undos (at) VALUES (?)", at);
    for (const mark of marks)
      this.db.run("INSERT INTO marks (undo, data) VALUES (?, ?)", undo, JSON.stringify(mark));
    return undo;
  }

  latest(): number | undefined {
    return this.db.value("SELECT max(id) FROM undos");
  }

  newestFirst(): number[] {
    return this.db.records("SELECT id AS data FROM undos ORDER BY id DESC");
  }

  ofTurn(turn: number): number[] {
    return this.db.records("SELECT DISTINCT undo AS data FROM marks WHERE turn = ?", turn);
  }

  marks(undos: number[]): StoredMark[] {
    const sql = `SELECT json_object('id', id, 'mark', json(data)) AS data FROM marks
      WHERE undo IN (SELECT value FROM json_each(?)) ORDER BY id`;
    return this.db.records(sql, JSON.stringify(undos));
  }

  /** Removes redone marks, and each of these undos that has nothing left to redo. */
  lift(marks: StoredMark[], undos: number[]): void {
    for (const { id } of marks) this.db.run("DELETE FROM marks WHERE id = ?", id);
    const sql = `DELETE FROM undos WHERE id = ?
      AND NOT EXISTS (SELECT 1 FROM marks WHERE undo = undos.id)
      AND NOT EXISTS (SELECT 1 FROM edits WHERE undo = undos.id AND data ->> '$.review.status' != 'undone'
        AND 'folder' NOT IN (data ->> '$.before.kind', data ->> '$.after.kind'))`;
    for (const undo of undos) this.db.run(sql, undo);
  }

  /** What the undos from that time on did to these turns. */
  marksSince(at: number, turns: number[]): Mark[] {
    const sql = `SELECT data FROM marks WHERE turn IN (SELECT value FROM json_each(?))
      AND (SELECT at FROM undos WHERE undos.id = marks.undo) >= ? ORDER BY id`;
    return this.db.records(sql, JSON.stringify(turns), at);
  }

  /** These no longer hold, so the agent is not to hear of them. */
  silence(marks: StoredMark[]): void {
    for (const { id } of marks) this.db.run("UPDATE marks SET told = 1 WHERE id = ?", id);
  }

  /** The marks on a session's turns that its agent has not been told of. Each is returned once. */
  takeUntold(session: string): Mark[] {
    const untold = "NOT told AND (SELECT session FROM turns WHERE turns.turn = marks.turn) = ?";
    const marks = this.db.records<Mark>(`SELECT data FROM marks WHERE ${untold} ORDER BY id`, session);
    if (marks.length) this.db.run(`UPDATE marks SET told = 1 WHERE ${untold}`, session);
    return marks;
  }
}
