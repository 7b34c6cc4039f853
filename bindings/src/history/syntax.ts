import type { Syntax } from "../../generated/engine.js";
import { engine } from "../engine/engine.js";
import { parsers, parsing } from "../engine/parsers.js";
import type { Store } from "../store/store.js";

/** Checks versions, each at most once for a language, whichever process asks. */
export class SyntaxChecks {
  private readonly unsaved = new Map<string, [hash: string, language: string, syntax: Syntax]>();

  constructor(private readonly store: Store) {}

  /** Nothing if no parser takes files with such a name. */
  of(path: string, hash: string): Syntax | undefined {
    const language = parsers().languageOf(path);
    if (!language) return undefined;
    const sql = "SELECT data FROM syntax WHERE hash = ? AND language = ?";
    const known = this.unsaved.get(hash + language)?.[2] ?? this.store.db.record<Syntax>(sql, hash, language);
    if (known) return known;
    const bytes = this.store.versions.read(hash);
    if (!bytes) return { kind: "unchecked", reason: "damaged in the store" };
    const text = engine().textOf(bytes);
    const syntax = parsing((module) => module.checkSyntax(language, text)) ?? {
      kind: "unchecked",
      reason: "nested too deeply",
    };
    this.unsaved.set(hash + language, [hash, language, syntax]);
    return syntax;
  }

  save(): void {
    if (!this.unsaved.size) return;
    // Messages quote the text, so none may outlive a version that was erased meanwhile.
    const sql = "INSERT OR IGNORE INTO syntax SELECT hash, ?, ? FROM versions WHERE hash = ?";
    this.store.transaction(() => {
      for (const [hash, language, syntax] of this.unsaved.values()) {
        this.store.db.run(sql, language, JSON.stringify(syntax), hash);
      }
    });
  }
}
