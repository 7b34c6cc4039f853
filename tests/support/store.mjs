// A workspace's database, opened beside the engine, for tests that damage it or look at what it holds.
import { createHash } from "node:crypto";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import Database from "libsql";

export function storeFolder({ home, root }) {
  const stores = join(home, "workspaces");
  const ending = createHash("sha256").update(root).digest("hex").slice(0, 16);
  return join(
    stores,
    readdirSync(stores).find((name) => name.endsWith(ending)),
  );
}

export function databaseOf(workspace) {
  const db = new Database(join(storeFolder(workspace), "history.db"));
  db.exec("PRAGMA busy_timeout = 30000");
  return {
    exec: (sql) => db.exec(sql),
    run: (sql, ...values) => db.prepare(sql).run(values),
    value: (sql, ...values) => db.prepare(sql).raw(true).get(values)?.[0],
    rows: (sql, ...values) => db.prepare(sql).all(values),
    close: () => db.close(),
  };
}
