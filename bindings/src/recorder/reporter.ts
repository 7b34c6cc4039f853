import type { Gap, Opening, ReadCall, Reading, Turn, TurnReport, Unwatched } from "../../generated/engine.js";
import { parentOf } from "../disk/paths.js";
import { readTail } from "../disk/read-tail.js";
import { engine } from "../engine/engine.js";
import { Observer } from "./observer.js";
import { applyExcludes } from "./reclassify.js";
import type { Recorder } from "./recorder.js";
import type { Site } from "./site.js";

/** Looks during a turn date its changes more closely than one at its end can. */
const MIN_PAUSE_MS = 500;
/** On a tree that is slow to scan, looking takes no more than this share of the time. */
const MAX_LOAD = 0.1;
/** A turn that nobody has looked after for this long has died with its host. */
const ABANDONED_MS = 30 * 60_000;
const HEARTBEAT_MS = 60_000;
/** A host and an agent's hooks hear of the same prompt at slightly different times. */
const PROMPT_SLACK_MS = 1000;
const LOG_TAIL_BYTES = 32 << 20;

/** Records turns that a host reports once they are over. Until then their changes count as nobody's. */
export class Reporter {
  private readonly followed = new Set<string>();
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly site: Site,
    private readonly recorder: Recorder,
  ) {}

  /** They are in the store, so that they outlive this process and other hosts see them. */
  private openings(): Opening[] {
    return this.site.store.meta<Opening[]>("openings") ?? [];
  }

  private setOpening(session: string, opening: Opening | undefined): void {
    const others = this.openings().filter((other) => other.session !== session);
    this.site.store.setMeta("openings", opening ? [...others, opening] : others);
  }

  async expect(session: string, label: string | undefined): Promise<void> {
    const at = Date.now();
    await this.recorder.afterLooking(() => {
      applyExcludes(this.site);
      const firstEdit = this.site.store.ledger.next("edits");
      this.setOpening(session, { session, label, at, firstEdit, head: this.site.git.head(), activeAt: at });
      this.followed.add(session);
      if (!this.timer) this.lookAgain(MIN_PAUSE_MS);
    });
    this.recorder.checkInBackground(true);
  }

  private lookAgain(pause: number): void {
    const look = async (): Promise<void> => {
      const began = Date.now();
      // Whatever fails here fails again in the report, which can say so.
      if (this.followed.size) await this.recorder.afterLooking(() => this.beat()).catch(() => {});
      this.timer = undefined;
      if (this.followed.size) this.lookAgain(Math.max(MIN_PAUSE_MS, (Date.now() - began) / MAX_LOAD));
    };
    this.timer = setTimeout(look, pause).unref();
  }

  private beat(): void {
    for (const opening of this.openings()) {
      if (this.followed.has(opening.session) && opening.activeAt < Date.now() - HEARTBEAT_MS)
        this.setOpening(opening.session, { ...opening, activeAt: Date.now() });
    }
  }

  drop(session: string): Promise<void> {
    return this.recorder.inOrder(() => this.site.store.transaction(() => this.stopFollowing(session)));
  }

  private stopFollowing(session: string): void {
    this.followed.delete(session);
    this.setOpening(session, undefined);
  }

  async report(report: TurnReport): Promise<number> {
    const log = report.codexLog ? readTail(report.codexLog, 0, LOG_TAIL_BYTES) : new Uint8Array();
    const reading = engine().readReport(report, log);
    // What the watcher missed would otherwise be found too late to be this turn's.
    this.recorder.checkInBackground(true);
    await this.recorder.idle();
    const turn = await this.recorder.afterLooking((gap) => {
      const repeated = this.site.store.ledger.turnByKey(report.session, report.key);
      if (repeated) return repeated;
      const own = this.openings().find(
        ({ session, label }) => session === report.session && label === report.label,
      );
      this.stopFollowing(report.session);
      const startedAt = Math.min(report.startedAt, own?.at ?? Number.POSITIVE_INFINITY);
      return (
        this.recordedByHooks({ ...report, startedAt }) ??
        this.settle({ ...report, startedAt }, reading, own, gap)
      );
    });
    // Claude Code tells its hooks nothing of an interrupt.
    if (typeof turn.endedAt !== "number") {
      const action = { kind: "turnEnd", interrupted: report.interrupted } as const;
      await this.recorder.record({ agent: turn.agent, session: turn.session, turn: turn.key, action });
    }
    return turn.turn;
  }

  private recordedByHooks({ alias, startedAt, endedAt }: TurnReport): Turn | undefined {
    const sql = `SELECT data FROM turns WHERE session = ? AND data ->> 'source' IS NULL
      AND data ->> 'startedAt' <= ? AND (data ->> 'startedAt' >= ? OR ended_at > ?) ORDER BY turn DESC LIMIT 1`;
    const earliest = startedAt - PROMPT_SLACK_MS;
    return alias ? this.site.store.db.record<Turn>(sql, alias, endedAt, earliest, startedAt) : undefined;
  }

  private settle(
    report: TurnReport,
    read: Reading,
    opening: Opening | undefined,
    gap: Gap | undefined,
  ): Turn {
    const { git, store } = this.site;
    const { ledger, versions } = store;
    const now = Date.now();
    const reading = {
      ...read,
      calls: read.calls.map((call) => this.locatePaths(call, report.cwd)),
      whole: read.whole && this.locatePaths(read.whole, undefined),
    };
    const capturedAt = store.meta<number>("capturedAt") ?? 0;
    const named = [...reading.calls, reading.whole]
      .flatMap((call) => call?.steps ?? [])
      .map(({ path }) => path);
    const unwatched = this.readUnwatched(named, capturedAt > report.startedAt);
    const alive = this.openings().filter(({ activeAt }) => activeAt > now - ABANDONED_MS);
    const running = ledger.running(now).map(({ turn }) => turn);
    const known = {
      opening,
      unwatched,
      capturedAt,
      gap,
      edits: ledger.edits("id IN (SELECT id FROM edits WHERE data ->> 'at' >= ?)", report.startedAt),
      rivals: alive.map(({ at }) => at),
      otherCalls: [
        ...ledger.recentCalls().filter(({ endedAt }) => (endedAt ?? 0) >= report.startedAt),
        ...ledger.liveCalls(now).filter(({ phase, turn }) => phase === "open" && running.includes(turn)),
      ],
      head: git.head(),
      reflog: opening?.head ? git.reflogSince(opening.head.offset) : "",
      nextTurn: ledger.next("turns"),
      nextCall: ledger.next("calls"),
    };
    const { turn, calls, edits } = engine().settleReport(report, reading, known, versions);
    ledger.saveTurn(turn);
    ledger.nameTurn(turn.turn, report.session, report.key);
    // An import of the agent's own log finds the host's session by this key.
    if (report.alias) ledger.nameTurn(turn.turn, report.session, report.alias);
    for (const call of calls) ledger.saveCall(call);
    // An edit that was split keeps its number, and may now hold a version that the core derived.
    for (const state of edits.flatMap(({ id, before, after }) => (id ? [before, after] : [])))
      if (state.kind === "file") versions.keepDerived(state.hash);
    ledger.saveEdits(edits);
    return turn;
  }

  private locatePaths(call: ReadCall, cwd: string | undefined): ReadCall {
    const reachedBy = (path: string): string[] => this.recorder.recordablePaths(path, cwd);
    return {
      ...call,
      paths: [...new Set(call.paths.flatMap(reachedBy))],
      steps: call.steps.flatMap((step) =>
        reachedBy(step.path)
          .slice(-1)
          .map((path) => ({ ...step, path })),
      ),
    };
  }

  /** Those of the paths that no snapshot covered when the turn began. With `all`, there was none. */
  private readUnwatched(paths: string[], all: boolean): Unwatched[] {
    const { ignore, store } = this.site;
    const observer = new Observer(this.site);
    const isOutOfView = (path: string): boolean =>
      !store.tree.isListed("") ||
      engine().isOutside(path) ||
      !ignore.isInView(parentOf(path)) ||
      store.tree.get(path)?.state.kind === "hidden";
    const files = [...new Set(paths)].flatMap((path) => {
      const outOfView = isOutOfView(path);
      if (!outOfView && !all) return [];
      const state = observer.checkNamed(path, false);
      return { path, state, outOfView, ignored: !!store.tree.get(path)?.ignored };
    });
    this.recorder.bookkeeper.file(observer.takeSeen());
    return files;
  }

  close(): void {
    this.followed.clear();
    clearTimeout(this.timer);
  }
}
