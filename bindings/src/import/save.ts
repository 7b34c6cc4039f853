import type { Call, Edit } from "../../generated/engine.js";
import { parentOf } from "../disk/paths.js";
import { engine } from "../engine/engine.js";
import type { Site } from "../recorder/site.js";
import { versionsOf } from "../store/versions.js";
import type { Spool, SpooledTurn } from "./spool.js";

/** Versions are held whole until their block is written, however small their deltas. */
const FLUSH_BYTES = 4 << 20;

/** Moves turns from the spool into the history. */
export class Saver {
  private unflushed = 0;

  constructor(
    private readonly site: Site,
    private readonly spool: Spool,
  ) {}

  /** Call it inside a transaction. */
  save(id: number, spooled: SpooledTurn, onEdit: (edit: Edit) => void): void {
    const { ledger } = this.site.store;
    const { session, key, agent, prompt, startedAt, endedAt, interrupted, source } = spooled;
    const turn = ledger.next("turns");
    ledger.saveTurn({ turn, session, key, agent, prompt, startedAt, endedAt, interrupted, gaps: [], source });
    for (const name of [key, spooled.origin ?? key, ...spooled.aliases, ...(spooled.commits ?? [])])
      ledger.nameTurn(turn, session, name);
    let nextCall = ledger.next("calls");
    for (const { call, edits } of this.spool.calls(id)) {
      const number = call ? nextCall++ : undefined;
      if (call) {
        const paths = [...new Set(edits.map(({ path }) => path))];
        const phase = call.endedAt === undefined ? "abandoned" : "ended";
        ledger.saveCall({ ...call, id: number as number, turn, session, paths, phase } as Call);
      }
      for (const edit of edits) {
        this.saveVersions(edit);
        onEdit(edit);
      }
      ledger.saveEdits(
        edits.map((edit) => ({ ...edit, turn, call: number, ignored: this.notePrivacy(edit) })),
      );
    }
  }

  private saveVersions(edit: Edit): void {
    const { versions } = this.site.store;
    let base: string | undefined;
    for (const hash of versionsOf(edit)) {
      const bytes = versions.has(hash) ? undefined : (this.spool.text(hash) as Uint8Array);
      if (bytes) versions.put(hash, bytes, base);
      base = hash;
      this.unflushed += bytes?.length ?? 0;
    }
    if (this.unflushed < FLUSH_BYTES) return;
    versions.flush();
    this.unflushed = 0;
  }

  /** Gives whether the file is ignored. */
  private notePrivacy(edit: Edit): boolean {
    const { privacy } = this.site.store;
    const ignored = this.isIgnored(edit.path);
    const cameFromPrivate = !!edit.from && (this.isIgnored(edit.from) || privacy.covers(edit.from));
    const wholeVersions = edit.fragment ? [] : versionsOf(edit);
    for (const hash of [undefined, ...wholeVersions])
      privacy.notice(edit.path, hash, ignored || cameFromPrivate);
    return ignored;
  }

  /** By today's rules, which are the only ones known. */
  private isIgnored(path: string): boolean {
    const { ignore } = this.site;
    if (engine().isOutside(path)) return false;
    return !ignore.isInView(parentOf(path)) || ignore.sight(path, false) !== "visible";
  }
}
