import { messageOf } from "../errors.js";
import type { Store } from "../store/store.js";
import { bytesInUse } from "./caps.js";
import { NAMED_VERSIONS, TREE_PATH } from "./sweep.js";

export interface StoreReport {
  folder: string;
  bytes: number;
  turns: number;
  versions: number;
  /** Empty if the store is sound. */
  problems: string[];
}

function damagedVersions({ db, versions }: Store): string[] {
  // In the order they are stored, so that each block is inflated once.
  const sql = `SELECT json_quote(hash) AS data FROM (${NAMED_VERSIONS}) LEFT JOIN versions USING (hash) ORDER BY block`;
  const damaged = JSON.stringify(db.records<string>(sql).filter((hash) => !versions.load(hash)));
  const isDamaged = "IN (SELECT value FROM json_each(?))";
  const inEdits = db.rows<{ path: string; turn: number | null }>(
    `SELECT DISTINCT path, turn FROM edits WHERE before ${isDamaged} OR after ${isDamaged}`,
    damaged,
    damaged,
  );
  const inTree = db.rows<{ path: string }>(
    `SELECT ${TREE_PATH} AS path FROM tree WHERE state ->> 'hash' ${isDamaged}`,
    damaged,
  );
  return [
    ...inEdits.map(
      ({ path, turn }) => `A version of ${path}${turn ? ` in turn ${turn}` : ""} is missing or corrupt.`,
    ),
    ...inTree.map(({ path }) => `The stored copy of ${path} is missing or corrupt.`),
  ];
}

/** Checks the database, and every version in it against its hash. */
export function checkStore(store: Store): StoreReport {
  const { db, folder } = store;
  const report: StoreReport = { folder, bytes: 0, turns: 0, versions: 0, problems: [] };
  try {
    store.versions.reset();
    report.bytes = bytesInUse(store);
    const verdict = db.value<string>("PRAGMA quick_check");
    if (verdict !== "ok") report.problems.push(`The database is damaged: ${verdict}`);
    report.turns = db.value("SELECT count(*) FROM turns") ?? 0;
    report.versions = db.value("SELECT count(*) FROM versions") ?? 0;
    report.problems = report.problems.concat(damagedVersions(store));
  } catch (error) {
    report.problems.push(`The database is damaged: ${messageOf(error)}`);
  }
  return report;
}
