import type { Gap, HostEvent } from "../../generated/engine.js";
import { engine } from "../engine/engine.js";
import { messageOf } from "../errors.js";
import { Background } from "./background.js";
import { Bookkeeper } from "./bookkeeper.js";
import type { Progress } from "./capture.js";
import { Coverage } from "./coverage.js";
import { hasIgnoreFile } from "./ignore.js";
import { Looker, type Recorded } from "./looker.js";
import { Observer } from "./observer.js";
import { scan } from "./scan.js";
import type { Site } from "./site.js";
import type { Slices } from "./slices.js";
import { Vigil } from "./vigil.js";

export interface RecorderOptions {
  /** The process lives on between events, so it watches the tree and works in the background. */
  resident?: boolean;
  /** How long a command waits for the first capture, in milliseconds. 20 s by default. */
  patience?: number;
  onProgress?: Progress;
}

/** Takes events in order, and has the disk looked at when the core says so. */
export class Recorder {
  readonly bookkeeper: Bookkeeper;
  readonly coverage: Coverage;
  private readonly closing = new AbortController();
  private readonly looker: Looker;
  private readonly vigil: Vigil;
  private queue: Promise<unknown> = Promise.resolve();
  // Whatever fails here fails again at the next event, which can report it.
  private readonly background = new Background((trustedWatcher, slices) =>
    this.check(trustedWatcher, slices).catch(() => this.site.watcher?.distrust()),
  );

  constructor(
    private readonly site: Site,
    private readonly options: RecorderOptions,
  ) {
    this.bookkeeper = new Bookkeeper(site);
    this.coverage = new Coverage(site, this.closing.signal, options.onProgress);
    this.looker = new Looker(site, this.bookkeeper, this.coverage, this.closing.signal);
    this.vigil = new Vigil(site.disk, (paths) =>
      this.inOrder(() => this.looker.lookAtNamed(paths, { waiting: true })),
    );
  }

  /** Runs `work` after everything asked for earlier. */
  inOrder<Result>(work: () => Result | Promise<Result>): Promise<Result> {
    const result = this.queue.then(() => {
      if (this.closing.signal.aborted) throw new Error("The workspace is closed.");
      this.site.store.reopenIfRemoved();
      this.site.store.versions.trimDerived();
      return work();
    });
    this.queue = result.catch(() => {});
    return result;
  }

  exclusively<Result>(work: () => Result): Result {
    return this.looker.exclusively(work);
  }

  /** Never rejects: recording must not fail the agent's work. `at` is when the event was raised. */
  async record(raw: HostEvent, at = Date.now()): Promise<Recorded> {
    try {
      return await this.inOrder(() => this.take(this.locatePaths(raw), at));
    } catch (error) {
      await this.inOrder(() => this.markFailed(raw, at)).catch(() => {});
      return { warning: `Turnback could not record this step: ${messageOf(error)}`, versions: [] };
    }
  }

  private locatePaths(raw: HostEvent): HostEvent {
    const event = engine().checkEvent(raw);
    if (!("call" in event.action)) return event;
    const { call } = event.action;
    const reachedBy = (path: string): string[] => this.recordablePaths(path, event.cwd);
    call.paths = [...new Set(call.paths?.flatMap(reachedBy))];
    for (const fragment of call.fragments ?? []) fragment.path = reachedBy(fragment.path).at(-1) ?? "";
    return event;
  }

  /** The record's names for what a tool can change by writing to `path`, a link's target last. */
  recordablePaths(path: string, cwd: string | undefined): string[] {
    const { disk, ignore } = this.site;
    const isRecordable = (own: string): boolean =>
      own !== "" && !engine().isGitData(own) && !ignore.isStore(own);
    return path.includes("\0") ? [] : disk.reachedBy(path, cwd).filter(isRecordable);
  }

  private async take(event: HostEvent, raisedAt: number): Promise<Recorded> {
    const { resident = false, patience = 20_000 } = this.options;
    const approach = engine().approach(event, this.bookkeeper.context(event, raisedAt), resident);
    if (!approach) return { versions: [] };
    let gap = approach.awaitsCapture ? await this.coverage.waitUpTo(patience) : this.coverage.limit();
    let suspects = approach.wholeTree ? await this.looker.findSuspects() : undefined;
    // New rules may bring folders into view, and those too must be captured before a command runs.
    if (approach.awaitsCapture && !gap && suspects && hasIgnoreFile(suspects.paths)) {
      this.looker.look({}, suspects, undefined, Date.now());
      gap = await this.coverage.waitUpTo(patience);
      suspects = await this.looker.findSuspects();
    }

    const recorded = this.looker.look(
      { event },
      suspects,
      gap,
      event.action.kind === "callStart" ? Date.now() : raisedAt,
    );
    if (approach.checksAfterwards) this.checkInBackground(suspects?.reported !== undefined);
    else this.background.giveWay();
    this.vigil.keep(JSON.stringify([event.session, event.subagent]), approach.awaited);
    return recorded;
  }

  /** Stores the turn but not the call, so that whatever the call changed is found later as uncertain. */
  private markFailed(event: HostEvent, now: number): void {
    this.site.store.transaction(() => {
      const context = this.bookkeeper.context(event, now);
      const entries = this.bookkeeper.judge({ event }, context, { seen: [], gap: "recordingFailed" }, now);
      this.bookkeeper.save({ ...entries, calls: [], edits: [] }, event, now);
    });
  }

  /** The first capture, and the scan for what the watcher missed, run while the model thinks. */
  checkInBackground(trustedWatcher: boolean): void {
    this.background.ask(trustedWatcher);
  }

  private async check(trustedWatcher: boolean, slices: Slices): Promise<void> {
    const capture = this.coverage.complete();
    await capture;
    if (!this.site.watcher || !(capture || trustedWatcher)) return;
    const scanned = capture ? [] : await scan(this.site, [""], this.closing.signal, slices);
    await this.inOrder(async () => {
      const { paths, reported } = await this.looker.findSuspects();
      this.looker.look(
        { waiting: true },
        { paths: new Set([...paths, ...scanned]), reported },
        undefined,
        Date.now(),
      );
    });
  }

  /** Resolves once the work begun in the background so far is in the store. */
  async idle(): Promise<void> {
    await this.background.idle();
    await this.queue;
  }

  /** Lists what calls that never reported their end have changed. With `onlyIfEnded`, only if a log shows an end. */
  catchUp(onlyIfEnded: boolean): Promise<void> {
    return this.inOrder(async () => {
      const { store } = this.site;
      if (store.meta("journal")) this.exclusively(() => {});
      const live = store.ledger.liveCalls(Date.now());
      const open = live.filter(({ phase }) => phase === "open");
      // A log can show an end a moment before the end's own event arrives.
      const hasEnded = (): boolean => this.bookkeeper.endings(open).some(({ at }) => at < Date.now() - 1000);
      if (onlyIfEnded ? !hasEnded() : !live.length) return;
      const suspects = await this.looker.findSuspects();
      this.looker.lookAtNamed(
        open.flatMap(({ paths }) => paths),
        {},
      );
      this.looker.look({ settle: true }, suspects, undefined, Date.now());
    });
  }

  /** Brings the whole record up to the disk. Returns why that cannot be done here, if so. */
  lookEverywhere(): Promise<Gap | undefined> {
    return this.afterLooking((gap) => gap);
  }

  /** The same, and then `work`, before anything else is recorded. */
  afterLooking<Result>(work: (gap: Gap | undefined) => Result): Promise<Result> {
    return this.inOrder(async () => {
      const gap = await this.coverage.waitUpTo(Infinity);
      if (!gap) this.looker.look({}, await this.looker.findSuspects(), undefined, Date.now());
      return this.exclusively(() => work(this.coverage.limit()));
    });
  }

  /** Records what has become of these paths, as the user's doing if `byUser`, whose save began at `since`. */
  notice(paths: string[], byUser: boolean, since?: number): Promise<void> {
    const until = Date.now();
    return this.inOrder(() =>
      this.exclusively(() => {
        const observer = new Observer(this.site);
        observer.checkAll(paths);
        this.bookkeeper.file(observer.takeSeen(), { byUser });
        if (since === undefined) return;
        const { ledger } = this.site.store;
        const recent = paths.flatMap((path) => ledger.edits("path = ? AND data ->> 'at' >= ?", path, since));
        ledger.saveEdits(engine().claimForUser(recent, since, until));
      }),
    );
  }

  /** Lets events already given finish, and drops the work in the background. */
  async close(): Promise<void> {
    await this.queue;
    this.closing.abort();
    this.vigil.close();
    await this.background.idle();
  }
}
