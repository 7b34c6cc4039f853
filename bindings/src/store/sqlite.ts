export type SqlValue = string | number | Uint8Array | null;

const ROWS_AT_ONCE = 8;

interface Statement {
  run(...values: unknown[]): { changes: number | bigint; lastInsertRowid: number | bigint };
  get(...values: unknown[]): unknown;
  all(...values: unknown[]): unknown[];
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

/** One connection, on `node:sqlite` or else libsql, with its statements prepared once. */
export class Database {
  private connection: Connection;
  private readonly open: () => Connection;
  private readonly statements = new Map<string, Statement>();
  /** libsql takes a lone null or buffer for named parameters, unless it is given a list. */
  private readonly wantsList: boolean;

  constructor(path: string) {
    const builtIn = builtInDriver();
    this.wantsList = !builtIn;
    this.open = () => new (builtIn ?? packagedDriver())(path);
    this.connection = this.open();
  }

  reopen(): void {
    this.close();
    this.connection = this.open();
  }

  private call<Method extends keyof Statement>(
    method: Method,
    sql: string,
    values: SqlValue[],
  ): ReturnType<Statement[Method]> {
    const statement = this.statements.get(sql) ?? this.connection.prepare(sql);
    this.statements.set(sql, statement);
    try {
      return (this.wantsList ? statement[method](values) : statement[method](...values)) as never;
    } catch (error) {
      // libsql does not reset a statement that failed.
      this.statements.delete(sql);
      throw error;
    }
  }

  exec(sql: string): void {
    this.connection.exec(sql);
  }

  /** Returns how many rows changed. */
  run(sql: string, ...values: SqlValue[]): number {
    return Number(this.call("run", sql, values).changes);
  }

  /** Returns the new row's id. */
  insert(sql: string, ...values: SqlValue[]): number {
    return Number(this.call("run", sql, values).lastInsertRowid);
  }

  /** Runs an INSERT whose text has `VALUES ...` for many rows. A call costs more than a row does. */
  insertAll(sql: string, rows: SqlValue[][]): number {
    let changes = 0;
    for (let first = 0; first < rows.length; first += ROWS_AT_ONCE) {
      const chunk = rows.slice(first, first + ROWS_AT_ONCE);
      const slots = chunk.map((row) => `(${row.map(() => "?")})`).join();
      changes += this.run(sql.replace("...", slots), ...([] as SqlValue[]).concat(...chunk));
    }
    return changes;
  }

  row<Row>(sql: string, ...values: SqlValue[]): Row | undefined {
    return this.call("get", sql, values) as Row | undefined;
  }

  /** For blobs use `row`: here libsql returns them as bare ArrayBuffers. */
  rows<Row>(sql: string, ...values: SqlValue[]): Row[] {
    return this.call("all", sql, values) as Row[];
  }

  /** The first column of the first row. */
  value<Value>(sql: string, ...values: SqlValue[]): Value | undefined {
    return Object.values(this.row<Record<string, Value>>(sql, ...values) ?? {})[0] ?? undefined;
  }

  /** The JSON in the first column of the first row. */
  record<Record>(sql: string, ...values: SqlValue[]): Record | undefined {
    const json = this.value<string>(sql, ...values);
    return json === undefined ? undefined : JSON.parse(json);
  }

  /** The JSON in each row's `data` column. Joined in SQLite, since a row costs more to fetch than to parse. */
  records<Record>(sql: string, ...values: SqlValue[]): Record[] {
    return JSON.parse(`[${this.value(`SELECT group_concat(data) FROM (${sql})`, ...values) ?? ""}]`);
  }

  close(): void {
    this.statements.clear();
    this.connection.close();
  }
}
