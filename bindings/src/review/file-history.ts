import type { Edit } from "../../generated/engine.js";
import { engine } from "../engine/engine.js";
import type { FileVersion, ReviewService } from "../protocol.js";
import type { Store } from "../store/store.js";

/** One file's recorded versions, newest first. */
export function readFileHistory(
  { db, ledger, versions }: Store,
  { path, before = Number.MAX_SAFE_INTEGER, limit = 50 }: Parameters<ReviewService["history"]>[0],
): FileVersion[] {
  const toVersion = ({ id, before, after, author, turn, call, at }: Edit): FileVersion => ({
    edit: id,
    before,
    after,
    author,
    turn,
    at,
    prompt: turn === undefined ? undefined : ledger.turn(turn)?.prompt,
    tool:
      author === "outside"
        ? undefined
        : db.value("SELECT data ->> 'tool' FROM calls WHERE id = ?", call ?? 0),
    ...engine().countsBetween(before, after, versions),
  });

  const sql = `SELECT data FROM edits WHERE path = ? AND id < ? AND NOT data ->> 'echo' AND NOT data ->> 'fragment'
        AND data ->> 'imported' IS NULL ORDER BY id DESC LIMIT ?`;
  return db.records<Edit>(sql, String(path), before, limit).map(toVersion);
}
