import { closeSync, existsSync, mkdirSync, openSync, statSync } from "node:fs";
import { join } from "node:path";
import { UNLISTED } from "../disk/stamp.js";
import { messageOf } from "../errors.js";
import { sleepSync } from "../processes.js";
import { Ledger } from "./ledger.js";
import { DATABASE_FILE } from "./location.js";
import { Privacy } from "./privacy.js";
import { FORMAT, SCHEMA } from "./schema.js";
import { Database } from "./sqlite.js";
import { Tree } from "./tree.js";
import { Undos } from "./undos.js";
import { Versions } from "./versions.js";

const LOCK_WAIT_MS = 30_000;
const USUAL_PRAGMAS = "PRAGMA synchronous = NORMAL; PRAGMA wal_autocheckpoint = 512";

/** One workspace's history. Many processes may have it open; writes take turns. */
export class Store {
  readonly db: Database;
  readonly versions: Versions;
  readonly tree: Tree;
  readonly ledger: Ledger;
  readonly undos: Undos;
  /** Called after this process has changed the history. */
  readonly listeners = new Set<() => void>();
  readonly privacy: Privacy;
  private inTransaction = false;

  private readonly path: string;
  /** Tells the file that is open from one made in its place. */
  private identity: number;

  constructor(
    readonly folder: string,
    private readonly root: string,
  ) {
    this.path = join(folder, DATABASE_FILE);
    this.identity = this.createFile();
    this.db = new Database(this.path);
    this.versions = new Versions(this.db);
    this.privacy = new Privacy(this.db, this.versions);
    this.tree = new Tree(this.db, this.privacy);
    this.ledger = new Ledger(this.db, this.versions, this.privacy);
    this.undos = new Undos(this.db);
    try {
      this.prepare(root);
    } catch (cause) {
      this.db.close();
      throw new Error(`Cannot open the history in ${folder}: ${messageOf(cause)}`, { cause });
    }
  }

  private createFile(): number {
    if (!existsSync(this.path)) {
      mkdirSync(this.folder, { recursive: true, mode: 0o700 });
      // SQLite gives its side files the mode of this one.
      closeSync(openSync(this.path, "a", 0o600));
    }
    return statSync(this.path).ino;
  }

  /** Starts afresh if the store was removed while it was open, or nothing recorded would be found again. */
  reopenIfRemoved(): void {
    if (statSync(this.path, { throwIfNoEntry: false })?.ino === this.identity) return;
    this.identity = this.createFile();
    this.db.reopen();
    this.versions.reset();
    this.tree.reset();
    this.prepare(this.root);
  }

  private prepare(root: string): void {
    this.db.exec(`PRAGMA busy_timeout = ${LOCK_WAIT_MS}`);
    const format = (): number => this.db.value("PRAGMA user_version") ?? 0;
    if (format() > FORMAT) {
      throw new Error(`it has format ${format()}, and this release reads up to ${FORMAT}. Update Turnback.`);
    }
    this.db.exec(`${USUAL_PRAGMAS}; PRAGMA journal_size_limit = 4194304`);
    if (format() === FORMAT) return;
    this.startWriteAheadLog();
    this.db.exec("BEGIN IMMEDIATE");
    if (format() === 0) {
      this.db.exec(`${SCHEMA}; PRAGMA user_version = ${FORMAT}`);
      this.setMeta("root", root);
      this.tree.put("", { stamp: UNLISTED, state: { kind: "folder", mode: 0 }, ignored: false });
    }
    this.db.exec("COMMIT");
  }

  /** SQLite does not wait for the lock that this needs, and other processes may be creating the store too. */
  private startWriteAheadLog(): void {
    for (const deadline = Date.now() + LOCK_WAIT_MS; ; ) {
      try {
        this.db.exec("PRAGMA page_size = 8192; PRAGMA auto_vacuum = INCREMENTAL; PRAGMA journal_mode = WAL");
        return;
      } catch (error) {
        if (!/locked|busy/i.test(messageOf(error)) || Date.now() > deadline) throw error;
        sleepSync(5);
      }
    }
  }

  /** Runs `work` as the only writer. Its changes are stored whole or not at all. */
  transaction<Result>(work: () => Result): Result {
    if (this.inTransaction) return work();
    this.db.exec("BEGIN IMMEDIATE");
    this.inTransaction = true;
    let result: Result;
    try {
      this.ledger.changed = false;
      this.tree.refresh();
      result = work();
      this.versions.flush();
      this.tree.flush();
      if (this.ledger.changed) this.setMeta("revision", this.revision() + 1);
      this.db.exec("COMMIT");
    } catch (error) {
      this.rollBack();
      throw error;
    } finally {
      this.inTransaction = false;
    }
    if (this.ledger.changed) for (const listener of this.listeners) listener();
    return result;
  }

  /** A transaction that is on the disk itself when this returns, not only in the system's cache. */
  durably<Result>(work: () => Result): Result {
    return this.transactionWith("synchronous = FULL", work);
  }

  /** One of many large ones. They rewrite the same pages, so the log is copied back less often. */
  inBulk<Result>(work: () => Result): Result {
    return this.transactionWith("wal_autocheckpoint = 2048", work);
  }

  private transactionWith<Result>(pragma: string, work: () => Result): Result {
    this.db.exec(`PRAGMA ${pragma}`);
    try {
      return this.transaction(work);
    } finally {
      this.db.exec(USUAL_PRAGMAS);
    }
  }

  private rollBack(): void {
    this.versions.reset();
    this.tree.reset();
    try {
      this.db.exec("ROLLBACK");
    } catch {
      // After a full disk or an IO error, SQLite has rolled back already.
    }
  }

  meta<Value>(key: string): Value | undefined {
    return this.db.record("SELECT value FROM meta WHERE key = ?", key);
  }

  setMeta(key: string, value: unknown): void {
    if (value === undefined) this.db.run("DELETE FROM meta WHERE key = ?", key);
    else this.db.run("REPLACE INTO meta VALUES (?, ?)", key, JSON.stringify(value));
  }

  revision(): number {
    return this.meta("revision") ?? 0;
  }

  /** Whether the path's contents must reach no export and no agent. */
  isPrivate(path: string): boolean {
    return this.privacy.covers(path);
  }

  /** Rewrites the database, so that nothing removed from it lingers in free pages or in its log. */
  compact(): void {
    this.db.exec("VACUUM");
    if (this.db.value("PRAGMA wal_checkpoint(TRUNCATE)") !== 0) {
      throw new Error(
        "Another process kept the history busy, so removed data may linger. Run `turnback gc`.",
      );
    }
  }

  close(): void {
    this.db.close();
  }
}
