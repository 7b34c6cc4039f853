import { LRUCache } from "lru-cache";
import type { Edit, LoggedCall, LoggedTurn, SessionLog } from "../../generated/engine.js";
import { engine } from "../engine/engine.js";
import type { Site } from "../recorder/site.js";
import type { Slices } from "../recorder/slices.js";
import { RUNNING_MS } from "../store/ledger.js";
import { versionsOf } from "../store/versions.js";
import type { Commits } from "./commits.js";
import { hasKey, isKnown } from "./known.js";
import { readAgentLog } from "./read-log.js";
import type { Tally } from "./report.js";
import { MAX_PATH_LENGTH } from "./select.js";
import type { Slot, Spool, SpooledTurn } from "./spool.js";

/** Reads logs into the spool, each call under the turn that it counts towards. */
export class Gatherer {
  private readonly located = new LRUCache<string, string>({ max: 10_000 });

  constructor(
    private readonly site: Site,
    private readonly spool: Spool,
    private readonly tally: Tally,
    private readonly slices: Slices,
    private readonly since: number,
    private readonly commits: Commits | undefined,
  ) {}

  async read(log: SessionLog, onRead: (bytes: number) => void): Promise<void> {
    let slot: (Slot & { isNew?: boolean }) | undefined;
    for (const { entries, texts } of readAgentLog(log.path, onRead)) {
      for (const entry of entries) {
        if (entry.kind === "damage") this.tally.problem(log.path, entry.problem, entry.line);
        else if (entry.kind === "turnStart") slot = this.start(log, entry.turn);
        else if (!slot?.wanted) continue;
        else if (entry.kind === "call") this.add(log, slot.id, entry.call, texts);
        else if (entry.kind === "turnEnd" && slot.isNew) this.end(log, slot.id, entry.turn);
      }
      if (this.slices.isDue) await this.slices.pause();
    }
  }

  private start(log: SessionLog, logged: LoggedTurn): (Slot & { isNew?: boolean }) | undefined {
    const { header, session } = log;
    const { store } = this.site;
    if (header.session !== session) {
      // A subagent whose parent's log was missing at the time was imported as a session of its own.
      if (hasKey(store, logged.key, header.session)) return undefined;
      return this.spool.named(logged.within) ?? this.spool.during(session, logged.startedAt);
    }
    const { origin } = logged;
    const name = header.uniqueKeys ? logged.key : `${session} ${logged.key}`;
    const isCopy = origin !== undefined && hasKey(store, origin);
    const original = this.spool.named(origin) ?? (isCopy ? undefined : this.spool.named(name));
    if (original) return original;
    const turn = spooled(log, logged);
    const isRecent = turn.startedAt >= this.since;
    const wanted = isRecent && !isCopy && !isKnown(store, turn);
    if (isRecent && !wanted) this.tally.report.known++;
    // A copy's key may be that of the fork's own first turn.
    const names = isCopy ? [origin] : [name, origin ?? name];
    return { ...this.spool.addTurn(names, turn, wanted), isNew: true };
  }

  private end(log: SessionLog, id: number, turn: LoggedTurn): void {
    // Importing it now would shut out the rest of it for good.
    const isRunning = !turn.hasEnded && Math.abs(Date.now() - turn.endedAt) < RUNNING_MS;
    if (isRunning) this.tally.report.running++;
    this.spool.updateTurn(id, spooled(log, turn), !isRunning);
  }

  private add(log: SessionLog, turn: number, logged: LoggedCall, texts: Map<string, Uint8Array>): void {
    const { header, session } = log;
    const { edits: named, presumedNew, ...call } = logged;
    const overwrote = ({ path, at }: Edit): boolean =>
      presumedNew.includes(path) && !!this.commits?.held(this.locate(path), at);
    const isSound = ({ path, from = "" }: Edit): boolean =>
      Math.max(path.length, from.length) <= MAX_PATH_LENGTH;
    if (!named.every(isSound)) this.tally.problem(log.path, `a path is over ${MAX_PATH_LENGTH} characters`);
    const edits = named
      .filter(isSound)
      .map(
        (edit): Edit => ({
          ...edit,
          before: overwrote(edit) ? { kind: "uncaptured", reason: "noSnapshot" } : edit.before,
          path: this.locate(edit.path),
          from: edit.from && this.locate(edit.from),
        }),
      )
      .filter(({ path }) => path && !engine().isGitData(path) && !this.site.ignore.isStore(path));
    for (const hash of edits.flatMap(versionsOf)) this.spool.addText(hash, texts.get(hash) as Uint8Array);
    const name = header.uniqueKeys ? call.key : `${header.session} ${call.key} ${call.startedAt}`;
    const subagent = header.session === session ? undefined : header.session;
    this.spool.addCall(turn, name, { ...call, subagent }, edits);
  }

  private locate(native: string): string {
    const path = this.located.get(native) ?? this.site.disk.locate(native);
    this.located.set(native, path);
    return path;
  }
}

function spooled({ header: { agent, uniqueKeys }, session }: SessionLog, turn: LoggedTurn): SpooledTurn {
  return { ...turn, agent, session, uniqueKeys, source: `${agent} log` };
}
