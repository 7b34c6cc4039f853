import { setTimeout } from "node:timers/promises";
import type { Call, Edit } from "../../generated/engine.js";
import { engine } from "../engine/engine.js";
import type { Site } from "../recorder/site.js";
import type { Slices } from "../recorder/slices.js";
import { versionsOf } from "../store/versions.js";
import { isKnown } from "./known.js";
import type { Tally } from "./report.js";
import type { Spool, SpooledTurn } from "./spool.js";

/** Versions are held whole until their block is written, however small their deltas. */
const FLUSH_BYTES = 1 << 20;
/** SQLite's waiters poll, at last every 100 ms, so the store must be left free for longer than that. */
const WORK_MS = 600;
const REST_MS = 110;
/** A turn with more edits has its versions stored ahead, so that its own transaction stays short. */
const MANY_EDITS = 200;

/** Moves turns from the spool into the history. */
export class Saver {
  private unflushed = 0;

  constructor(
    private readonly site: Site,
    private readonly spool: Spool,
  ) {}

  /** Each turn is stored whole or not at all, and recording gets the store between any two. */
  async saveAll(turns: number[], tally: Tally, slices: Slices): Promise<void> {
    this.site.ignore.expire();
    const steps = this.steps(turns, tally);
    let restedAt = performance.now();
    for (let isDone = false; !isDone; await slices.pause()) {
      if (performance.now() - restedAt > WORK_MS) {
        await setTimeout(REST_MS);
        restedAt = performance.now();
        await slices.pause();
      }
      this.site.store.transaction(() => {
        do isDone = steps.next().done === true;
        while (!isDone && !slices.isDue);
      });
    }
  }

  /** Yields wherever a transaction may end. */
  private *steps(turns: number[], tally: Tally): Generator<void> {
    for (const id of turns) {
      if (this.spool.hasEdits(id, MANY_EDITS)) {
        for (const { edits } of this.spool.calls(id)) {
          for (const edit of edits) yield this.saveVersions(edit);
        }
      }
      const turn = this.spool.turn(id);
      // Another process may have imported it meanwhile.
      if (isKnown(this.site.store, turn)) tally.report.known++;
      else this.save(id, turn, tally.turn(turn));
      yield;
    }
  }

  private save(id: number, spooled: SpooledTurn, onEdit: (edit: Edit) => void): void {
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
      if (bytes) versions.pack(hash, bytes, base, (own) => this.spool.text(own));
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
    return !engine().isOutside(path) && this.site.ignore.ignoresFile(path);
  }
}
