import type { Cause, Gap, Seen } from "../../generated/engine.js";
import { isUnderAny } from "../disk/paths.js";
import { engine } from "../engine/engine.js";
import { recover } from "../review/journal.js";
import type { Bookkeeper } from "./bookkeeper.js";
import type { Coverage } from "./coverage.js";
import { Observer, TooManyFiles } from "./observer.js";
import { applyExcludes } from "./reclassify.js";
import { scan } from "./scan.js";
import type { Site } from "./site.js";

export interface Recorded {
  /** The turn that the event belongs to. */
  turn?: number;
  /** What the user undid. Pass it to the agent with this prompt; it is given only once. */
  note?: string;
  /** Why the record is incomplete. Show it to the user. */
  warning?: string;
  /** What the files that a file tool named hold after it. */
  versions: { path: string; hash: string }[];
}

interface Suspects {
  paths: Set<string>;
  /** Those that the watcher reported, if it vouches for having reported everything. */
  reported?: Set<string>;
}

const WARNINGS: Partial<Record<Gap, string>> = {
  broadRoot:
    "Turnback records only file tools in a home folder or a whole drive. Shell changes cannot be undone.",
  tooManyFiles: "Turnback records only file tools here: there are over 500,000 files that are not ignored.",
  captureUnfinished: "Turnback is still reading this workspace, so it may miss what this command changes.",
};

/** Looks at the disk, and stores what the core makes of it. */
export class Looker {
  constructor(
    private readonly site: Site,
    private readonly bookkeeper: Bookkeeper,
    private readonly coverage: Coverage,
    private readonly signal: AbortSignal,
  ) {}

  /** A transaction on a tree that no interrupted undo has left half written. */
  exclusively<Result>(work: () => Result): Result {
    return this.site.store.transaction(() => {
      recover(this.site);
      return work();
    });
  }

  /** For the paths of calls that have begun and not ended. */
  lookAtNamed(paths: string[], cause: Cause): void {
    this.exclusively(() => {
      const observer = new Observer(this.site);
      for (const path of paths) observer.checkNamed(path, true);
      this.bookkeeper.file(observer.takeSeen(), cause);
    });
  }

  async findSuspects(): Promise<Suspects> {
    const { watcher } = this.site;
    const reported = await watcher?.drain();
    try {
      const paths = await scan(this.site, reported ?? [""], this.signal);
      watcher?.prime();
      return { paths, reported };
    } catch (error) {
      watcher?.distrust();
      throw error;
    }
  }

  look(cause: Cause, suspects: Suspects | undefined, gap: Gap | undefined, now: number): Recorded {
    try {
      return this.exclusively(() => this.observe(cause, suspects, gap, now));
    } catch (error) {
      this.site.watcher?.distrust();
      if (!(error instanceof TooManyFiles)) throw error;
      this.coverage.giveUp();
      return this.look(cause, undefined, "tooManyFiles", now);
    }
  }

  private observe(cause: Cause, suspects: Suspects | undefined, gap: Gap | undefined, now: number): Recorded {
    const { event } = cause;
    const action = event?.action;
    const context = this.bookkeeper.context(event, now);
    const observer = new Observer(this.site);
    const named =
      action && "call" in action ? [...(action.call.paths ?? []), ...(context.call?.paths ?? [])] : [];
    const versions = [...new Set(named)].flatMap((path) => {
      const state = observer.checkNamed(path, context.call !== undefined);
      return state.kind === "file" ? [{ path, hash: state.hash }] : [];
    });
    if (suspects) observer.checkAll(suspects.paths);
    const seen = observer.takeSeen().map((change) => this.flagIfMissed(change, suspects));
    if (action?.kind === "turnStart" || action?.kind === "parallelTurnStart") applyExcludes(this.site);

    const entries = this.bookkeeper.judge(cause, context, { seen, unknown: observer.unknown, gap }, now);
    this.bookkeeper.save(entries, event, now);
    const { undos } = this.site.store;
    return {
      turn: entries.turn,
      note: event && entries.prompted ? engine().noteForAgent(undos.takeUntold(event.session)) : undefined,
      warning: entries.newGap && WARNINGS[entries.newGap],
      versions,
    };
  }

  private flagIfMissed(change: Seen, suspects: Suspects | undefined): Seen {
    const reported = suspects?.reported;
    return { ...change, missed: !!reported && !reported.has("") && !isUnderAny(change.path, reported) };
  }
}
