import { accessSync, constants, lstatSync, mkdirSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { writeAtomically } from "../disk/write-atomically.js";
import { hasCode, messageOf } from "../errors.js";

export type Table = Record<string, unknown>;

export interface Format {
  parse(text: string): unknown;
  /** Changes as little of `text` as it can, so that it spells `value`. */
  patch(text: string, value: Table): string;
}

export function isTable(value: unknown): value is Table {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** What lies at a path of keys, or nothing. */
export function valueAt(value: unknown, ...keys: string[]): unknown {
  return keys.reduce((inner, key) => (isTable(inner) ? inner[key] : undefined), value);
}

/** One of an agent's settings files. Change `value`, then `prepare` and write. */
export class SettingsFile {
  readonly value: Table;
  private readonly original: string;
  private readonly bom: string;
  private readonly text: string;

  constructor(
    readonly path: string,
    private readonly format: Format,
  ) {
    this.original = this.read();
    this.bom = this.original.startsWith("\ufeff") ? "\ufeff" : "";
    this.text = this.original.slice(this.bom.length);
    const value = this.attempt("parsed", () => format.parse(this.text));
    if (!isTable(value)) throw new Error(`${path} does not hold an object.`);
    this.value = value;
  }

  private attempt<Result>(verb: string, work: () => Result): Result {
    try {
      return work();
    } catch (error) {
      throw new Error(`${this.path} cannot be ${verb}: ${messageOf(error)}`);
    }
  }

  private read(): string {
    if (!lstatSync(this.path, { throwIfNoEntry: false })) return "";
    const decoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });
    return this.attempt("read", () => decoder.decode(readFileSync(this.path)));
  }

  /** Lets `change` work on the table under a key, which is made for it, and goes if `change` empties it. */
  editTable(key: string, change: (table: Table) => void): void {
    const table = this.value[key] ?? {};
    if (!isTable(table)) throw new Error(`In ${this.path}, "${key}" is not an object.`);
    const wasEmpty = Object.keys(table).length === 0;
    change(table);
    if (Object.keys(table).length > 0) this.value[key] = table;
    else if (!wasEmpty) delete this.value[key];
  }

  /** Does all that can be refused, and gives the function that writes; nothing if there is no change. */
  prepare(): (() => void) | undefined {
    // Parsers differ in the prototype of their tables, which a clone drops.
    const spells = (text: string): boolean =>
      isDeepStrictEqual(structuredClone(this.format.parse(text)), structuredClone(this.value));
    if (spells(this.text)) return undefined;
    const text = this.attempt("changed safely", () => {
      const patched = this.format.patch(this.text, this.value);
      if (!spells(patched)) throw new Error("the result would not hold the same settings");
      return patched;
    });
    this.attempt("written", () => this.checkWritable());
    return () => {
      if (this.read() !== this.original) throw new Error(`${this.path} has just been changed. Try again.`);
      // It writes through a link, and keeps the owner and mode of a file that is there.
      writeAtomically(this.path, this.bom + text, this.original ? {} : { mode: 0o600 });
    };
  }

  private checkWritable(): void {
    mkdirSync(dirname(this.path), { recursive: true });
    try {
      accessSync(this.path, constants.W_OK);
    } catch (error) {
      if (!hasCode(error, "ENOENT")) throw error;
    }
  }
}
