import type { Edit } from "../../generated/engine.js";
import { engine } from "../engine/engine.js";
import type { Database } from "./sqlite.js";
import { type Versions, versionIn, versionsOf } from "./versions.js";

/** The paths whose contents must reach no export and no agent, and the versions that those have held. */
export class Privacy {
  constructor(
    private readonly db: Database,
    private readonly versions: Versions,
  ) {}

  covers(path: string): boolean {
    const isListed = (own: string): boolean =>
      !!this.db.value("SELECT 1 FROM private_paths WHERE path = ?", own);
    return engine().isPrivateByName(path) || [path, ...engine().ancestors(path)].some(isListed);
  }

  /** Call it for whatever is seen on disk. */
  notice(path: string, hash: string | undefined, ignored: boolean): void {
    if (ignored) this.add(path);
    if (hash && (ignored || engine().isPrivateByName(path))) {
      this.db.run("INSERT OR IGNORE INTO private_versions VALUES (?)", hash);
    }
  }

  /** Call it with edits that were found together, before they are stored: copies and renames stay private. */
  follow(edits: Edit[]): void {
    const hashes = JSON.stringify(edits.flatMap(versionsOf));
    const sql =
      "SELECT json_quote(hash) AS data FROM private_versions WHERE hash IN (SELECT value FROM json_each(?))";
    const secret = new Set(this.db.records<string>(sql, hashes));
    if (!secret.size) return;
    const isNewSecret = (path: string, hash = ""): boolean =>
      secret.has(hash) && !this.db.value("SELECT 1 FROM timeline WHERE path = ? AND hash = ?", path, hash);
    const exposures = edits.map((edit) => ({
      edit,
      private: this.covers(edit.path),
      received: isNewSecret(edit.path, versionIn(edit.after)),
    }));
    for (const path of engine().newlyPrivate(exposures, this.versions)) this.add(path);
  }

  add(path: string): void {
    this.db.run("INSERT OR IGNORE INTO private_paths VALUES (?)", path);
  }
}
