import type { Version, VersionFilter } from "../../generated/engine.js";
import type { Database, SqlValue } from "../store/sqlite.js";

export function selectVersions(db: Database, filter: VersionFilter): Version[] {
  const conditions = Object.entries({
    "path = ?": filter.path,
    "(path, edit) IN (SELECT path, id FROM edits WHERE turn = ?)": filter.turn,
    "instr(hash, ?) = 1": filter.prefix,
    "number <= ?": filter.through,
    "edit = ?": filter.edit,
  }).filter((condition): condition is [string, string | number] => condition[1] !== undefined);
  const where = conditions.map(([condition]) => condition).join(" AND ");
  // Beside `max`, SQLite takes the other columns from the row that has the maximum.
  const rows =
    filter.prefix === undefined
      ? `SELECT edit, made, number FROM timeline WHERE ${where} ORDER BY path, edit DESC, made DESC`
      : `SELECT edit, made, max(number) AS number FROM timeline WHERE ${where} GROUP BY hash ORDER BY 3 DESC`;
  const sql = `SELECT format('{"number":%d,"found":%s,"edit":%s}', number, iif(made, 'false', 'true'),
      (SELECT data FROM edits WHERE id = edit)) AS data FROM (${rows} LIMIT ? OFFSET ?)`;
  const values: SqlValue[] = [...conditions.map(([, value]) => value), filter.limit, filter.skip];
  return db.records(sql, ...values);
}

export function outlineOf(db: Database, path: string): string {
  // No call makes an undo or a redo, which the index tells without reading the edit.
  const takesBack = `EXISTS (SELECT 1 FROM edits INDEXED BY edits_by_call
    WHERE call IS NULL AND id = edit AND data ->> 'author' IN ('undo', 'redo'))`;
  const entries = `SELECT format('[%d,%d,%s,%s,%s]', number, edit, iif(made, 'false', 'true'),
      iif(${takesBack}, 'true', 'false'), json_quote(hash)) AS entry
    FROM timeline WHERE path = ? ORDER BY edit, made`;
  return `[${db.value(`SELECT group_concat(entry) FROM (${entries})`, path) ?? ""}]`;
}
