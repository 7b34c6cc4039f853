import type { SqlAdapter, SqlCell } from "../../generated/engine.js";

/** `node:sqlite` gives a row as an object before 22.16, and libsql gives some blobs bare. */
type Row = (SqlCell | ArrayBuffer)[] | Record<string, SqlCell>;

interface Statement {
  run(...values: unknown[]): { changes: number | bigint };
  get(...values: unknown[]): Row | undefined;
  all(...values: unknown[]): Row[];
  setReturnArrays?(enabled: true): void;
  raw?(enabled: true): void;
}

interface Connection {
  exec(sql: string): void;
  prepare(sql: string): Statement;
  close(): void;
}

type Driver = new (path: string) => Connection;

function builtInDriver(): Driver | undefined {
  // Some Node releases call the module experimental, on the stderr that agents show to their users.
  const { emitWarning } = process;
  process.emitWarning = () => {};
  try {
    return process.getBuiltinModule?.("node:sqlite")?.DatabaseSync as Driver | undefined;
  } finally {
    process.emitWarning = emitWarning;
  }
}

function packagedDriver(): Driver {
  try {
    return require("libsql") as Driver;
  } catch (cause) {
    const need = "Turnback needs SQLite: Node 22.13 or later, or the optional package libsql";
    throw new Error(`${need}. This is Node ${process.versions.node}.`, { cause });
  }
}

/** Each driver has its own name for SQLite's code. */
function withCode(error: unknown): unknown {
  const { errcode, rawCode } = error as { errcode?: number; rawCode?: number };
  return Object.assign(error as Error, { errcode: errcode ?? rawCode });
}

/** One connection, on `node:sqlite` or else libsql, with its statements prepared once. */
export class SqliteAdapter implements SqlAdapter {
  /** The engine closes its own, unless it traps. */
  static readonly open = new Set<SqliteAdapter>();
  private readonly connection: Connection;
  private readonly statements = new Map<string, Statement>();
  /** libsql takes a lone null or buffer for named parameters, unless it is given a list. */
  private readonly wantsList: boolean;

  constructor(path: string) {
    const builtIn = builtInDriver();
    this.wantsList = !builtIn;
    this.connection = new (builtIn ?? packagedDriver())(path);
    SqliteAdapter.open.add(this);
  }

  private call<Method extends "run" | "get" | "all">(
    method: Method,
    sql: string,
    json: string,
    blob?: Uint8Array,
  ): ReturnType<Statement[Method]> {
    const values: unknown[] = JSON.parse(json);
    if (blob) values[values.indexOf(true)] = Buffer.from(blob.buffer, blob.byteOffset, blob.length);
    try {
      const statement = this.statements.get(sql) ?? this.prepare(sql, method !== "run");
      return (this.wantsList ? statement[method](values) : statement[method](...values)) as never;
    } catch (error) {
      // libsql does not reset a statement that failed.
      this.statements.delete(sql);
      throw withCode(error);
    }
  }

  private prepare(sql: string, givesRows: boolean): Statement {
    const statement = this.connection.prepare(sql);
    if (givesRows) (statement.setReturnArrays ?? statement.raw)?.call(statement, true);
    this.statements.set(sql, statement);
    return statement;
  }

  runScript(sql: string): void {
    try {
      this.connection.exec(sql);
    } catch (error) {
      throw withCode(error);
    }
  }

  execute(sql: string, values: string, blob?: Uint8Array): number {
    return Number(this.call("run", sql, values, blob).changes);
  }

  query(sql: string, values: string, blob: Uint8Array | undefined, firstOnly: boolean): SqlCell[] {
    const rows = firstOnly
      ? [this.call("get", sql, values, blob) ?? []]
      : this.call("all", sql, values, blob);
    const cells: SqlCell[] = [];
    for (const row of rows) {
      for (const cell of Array.isArray(row) ? row : Object.values(row))
        cells.push(cell instanceof ArrayBuffer ? new Uint8Array(cell) : cell);
    }
    cells.push(cells.length / (rows.length || 1));
    return cells;
  }

  close(): void {
    SqliteAdapter.open.delete(this);
    this.statements.clear();
    try {
      // libsql keeps a connection, and so its locks, until its statements are collected.
      this.connection.exec("ROLLBACK");
    } catch {
      // There was no transaction.
    }
    this.connection.close();
  }
}
