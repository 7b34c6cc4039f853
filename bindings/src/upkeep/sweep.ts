/** Removing rows, and the versions that nothing names any more. All of it runs inside a transaction. */
import { Block, type Packed } from "../store/block.js";
import type { SqlValue } from "../store/sqlite.js";
import type { Store } from "../store/store.js";

/** The path of a row of `tree`, other than the root's. */
export const TREE_PATH = "(iif(folder IN ('', '/'), folder, folder || '/') || name)";
export const TREE_VERSIONS = "SELECT state ->> 'hash' AS hash FROM tree WHERE hash NOT NULL";
export const NAMED_VERSIONS = `${TREE_VERSIONS}
  UNION SELECT before FROM edits WHERE before NOT NULL UNION SELECT after FROM edits WHERE after NOT NULL`;

/** Returns how many edits met the condition. */
export function removeEdits({ db, ledger }: Store, condition: string, ...values: SqlValue[]): number {
  const concerned = `SELECT turn FROM edits WHERE ${condition}`;
  db.run(`UPDATE turns SET summary = NULL, serial = serial + 1 WHERE turn IN (${concerned})`, ...values);
  const count = db.run(`DELETE FROM edits WHERE ${condition}`, ...values);
  db.run("DELETE FROM marks WHERE data ->> 'edit' NOT IN (SELECT id FROM edits)");
  db.run(`DELETE FROM undos
    WHERE id NOT IN (SELECT undo FROM marks) AND id NOT IN (SELECT undo FROM edits WHERE undo NOT NULL)`);
  ledger.changed = true;
  return count;
}

export function removeUnnamedVersions({ db, versions }: Store): void {
  versions.flush();
  const dead = db.records<Packed & { block: number }>(
    `SELECT json_object('hash', hash, 'block', block) AS data FROM versions WHERE hash NOT IN (${NAMED_VERSIONS})`,
  );
  const hashes = JSON.stringify(dead.map(({ hash }) => hash));
  const isDead = "IN (SELECT value FROM json_each(?))";
  const thinned = new Set(dead.map(({ block }) => block));

  // A delta must not outlive its base.
  const orphans = `SELECT hash, block FROM versions WHERE base ${isDead} AND hash NOT ${isDead}`;
  for (const { hash, block } of db.rows<{ hash: string; block: number }>(orphans, hashes, hashes)) {
    const bytes = versions.load(hash);
    db.run("DELETE FROM versions WHERE hash = ?", hash);
    if (bytes) versions.put(hash, bytes);
    versions.flush();
    thinned.add(block);
  }
  for (const table of ["versions", "private_versions"])
    db.run(`DELETE FROM ${table} WHERE hash ${isDead}`, hashes);

  const survivors = new Map<number, Packed[]>();
  const sql = "SELECT * FROM versions WHERE block IN (SELECT value FROM json_each(?))";
  for (const version of db.rows<Packed & { block: number }>(sql, JSON.stringify([...thinned]))) {
    const kept = survivors.get(version.block) ?? [];
    kept.push(version);
    survivors.set(version.block, kept);
  }
  for (const [id, kept] of survivors) {
    const bytes = versions.block(id);
    const repacked = new Block();
    for (const version of kept) {
      db.run("DELETE FROM versions WHERE hash = ?", version.hash);
      if (bytes) repacked.add(version, bytes.subarray(version.start, version.start + version.length));
    }
    versions.insertBlock(repacked.compress(), repacked.versions);
  }
  db.run("DELETE FROM blocks WHERE id NOT IN (SELECT block FROM versions)");
  versions.reset();
}
