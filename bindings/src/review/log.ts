import type { Comparisons, Turn, TurnChanges, TurnSummary } from "../../generated/engine.js";
import { engine } from "../engine/engine.js";
import type { LogRequest } from "../protocol.js";
import type { SqlValue } from "../store/sqlite.js";
import type { Store } from "../store/store.js";

interface Row {
  turn: Turn;
  serial: number;
  changes: TurnChanges | null;
  steps: number;
}

/** Turns with their summaries. Those take a diff of every file, so they are kept until an edit changes. */
export function readLog(
  store: Store,
  comparisons: () => Comparisons,
  { session, key, turn, before, limit }: LogRequest,
): TurnSummary[] {
  const keyed = key === undefined ? undefined : (store.ledger.turnByKey(String(session), key)?.turn ?? 0);
  const filters = Object.entries({
    "session = ?": session,
    "turn = ?": keyed ?? turn,
    "(place, turn) < (SELECT place, turn FROM turns WHERE turn <= ? ORDER BY turn DESC LIMIT 1)": before,
  }).filter((filter): filter is [string, string | number] => filter[1] !== undefined && filter[1] !== null);
  const sql = `SELECT json_object('turn', json(data), 'serial', serial, 'changes', json(summary),
      'steps', (SELECT count(*) FROM calls WHERE calls.turn = turns.turn)) AS data
    FROM turns WHERE ${[1, ...filters.map(([condition]) => condition)].join(" AND ")} 
    ORDER BY place DESC, turn DESC LIMIT ?`;
  const values: SqlValue[] = [...filters.map(([, value]) => value), limit ?? -1];
  const rows = store.db.records<Row>(sql, ...values).reverse();

  const unsummarised = rows.filter((row) => !row.changes);
  for (const row of unsummarised) {
    row.changes = engine().turnChanges(
      row.turn.turn,
      store.ledger.edits("turn = ?", row.turn.turn),
      store.versions,
      comparisons(),
    );
  }
  if (unsummarised.length) rememberSummaries(store, unsummarised);
  return rows.map(({ turn, changes, steps }) => ({ ...turn, ...(changes as TurnChanges), steps }));
}

function rememberSummaries(store: Store, rows: Row[]): void {
  try {
    store.transaction(() => {
      for (const { turn, serial, changes } of rows) {
        const sql = "UPDATE turns SET summary = ? WHERE turn = ? AND serial = ?";
        store.db.run(sql, JSON.stringify(changes), turn.turn, serial);
      }
    });
  } catch {
    // The history must stay readable on a full disk.
  }
}
