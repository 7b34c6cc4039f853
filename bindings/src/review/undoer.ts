import type {
  Author,
  Edit,
  Mark,
  Outcome,
  Plan,
  PlanHost,
  Seen,
  State,
  Target,
  UndoOptions,
  Write,
} from "../../generated/engine.js";
import { engine } from "../engine/engine.js";
import { messageOf } from "../errors.js";
import type { RedoRequest } from "../protocol.js";
import { isSameState } from "../recorder/inspect.js";
import { Observer } from "../recorder/observer.js";
import type { Recorder } from "../recorder/recorder.js";
import type { Site } from "../recorder/site.js";
import { awaitComeback, mayHaveComeBack, reopenComebacks } from "./comeback.js";
import { announce, carryOut, recover } from "./journal.js";

/** A plan, and what to store along with its writes. */
interface Job {
  plan: Plan;
  remember(): void;
}

export type Owner = Pick<Edit, "turn" | "call">;

/** Has the core plan undos, redos and reverts on the tree as it is now, and carries them out. */
export class Undoer {
  constructor(
    private readonly site: Site,
    private readonly recorder: Recorder,
  ) {}

  /** Lists what interrupted calls have changed, and reopens the undone changes that have come back. */
  async catchUp(): Promise<void> {
    await this.recorder.catchUp(false);
    if (mayHaveComeBack(this.site))
      await this.recorder.afterLooking(() => reopenComebacks(this.site, this.planHost()));
  }

  undo(target: Target, options: UndoOptions): Promise<Outcome> {
    const { ledger, undos } = this.site.store;
    return this.perform(options, (host) => {
      const edits = ledger.editsIn(target.scope);
      const turns = JSON.stringify([...new Set(edits.map(({ turn }) => turn))]);
      const folders = ledger.edits(
        `turn IN (SELECT value FROM json_each(?)) AND 'folder' IN (data ->> '$.before.kind', data ->> '$.after.kind')`,
        turns,
      );
      const plan = engine().planUndo(target, options, edits, folders, host);
      const remember = (): void => {
        this.saveMarks(plan.marks);
        const undo = undos.add(Date.now(), plan.marks);
        this.saveWrites(plan.writes, "undo", undefined, undo);
        awaitComeback(this.site, undo, plan);
      };
      return { plan, remember };
    });
  }

  redo({ turn, path, ...options }: RedoRequest): Promise<Outcome> {
    const { ledger, undos } = this.site.store;
    const redoOf = (ids: number[], host: PlanHost): Job => {
      const written = ledger.edits("undo IN (SELECT value FROM json_each(?))", JSON.stringify(ids));
      const stored = undos.marks(ids);
      const marks = stored.map(({ mark }) => mark);
      const { plan, lifted } = engine().planRedo(written, marks, turn, path, options, host);
      const remember = (): void => {
        const gone = lifted.flatMap((place) => stored[place] ?? []);
        const goneMarks = gone.map(({ mark }) => mark);
        ledger.saveEdits(engine().liftMarks(ledger.editsById(goneMarks.map(({ edit }) => edit)), goneMarks));
        this.saveMarks(plan.marks);
        this.saveWrites(plan.writes, "redo");
        undos.lift(gone, ids);
      };
      return { plan, remember };
    };
    return this.perform(options, (host) => {
      if (turn !== undefined) return redoOf(undos.ofTurn(ledger.existing(turn).turn), host);
      // The latest undo may be of other files, or have nothing left but an ignored file in conflict.
      let idle: Job | undefined;
      for (const id of undos.newestFirst()) {
        const job = redoOf([id], host);
        if (job.plan.outcome.verdict !== "nothing") return job;
        idle ??= job;
      }
      return idle ?? redoOf([], host);
    });
  }

  /**
   * Gives a path the content of a stored version, as an edit of the turn and call that `owner` names once the
   * file is written. With no owner it is the user's doing, which `redo` takes back.
   */
  revert(path: string, version: State, owner?: () => Owner): Promise<Outcome> {
    return this.perform({}, (host) => {
      const plan = engine().planRevert(path, version, host);
      const remember = (): void =>
        owner
          ? this.saveWrites(plan.writes, "agent", owner())
          : this.saveWrites(plan.writes, "undo", undefined, this.site.store.undos.add(Date.now(), []));
      return { plan, remember };
    });
  }

  /** Writes what the user typed, as their own edit, if the file still holds the version that they read. */
  save(path: string, read: string, bytes: Uint8Array): Promise<Outcome> {
    return this.perform({}, (host) => {
      const plan = engine().planRevert(path, { kind: "file", hash: host.offer(bytes), mode: 0 }, host);
      const current = host.state(path);
      if (current.kind !== "file" || current.hash !== read) plan.outcome.verdict = "stale";
      return { plan, remember: () => this.saveWrites(plan.writes, "outside") };
    });
  }

  saveMarks(marks: Mark[]): void {
    const { ledger } = this.site.store;
    const reviews = new Map(marks.map(({ edit, after }) => [edit, after]));
    const edits = ledger.editsById([...reviews.keys()]);
    ledger.saveEdits(edits.map((edit) => ({ ...edit, review: reviews.get(edit.id) ?? edit.review })));
  }

  private saveWrites(writes: Write[], author: Author, owner?: Owner, undo?: number): void {
    const toEdit = (write: Write): Edit => ({ ...engine().editOfWrite(write, author, Date.now()), ...owner });
    this.site.store.ledger.saveEdits(writes.map(toEdit), undo);
  }

  /** A file that is found gone may have been renamed, and only a look at the whole tree shows where to. */
  private async perform(options: UndoOptions, prepare: (host: PlanHost) => Job): Promise<Outcome> {
    let isGone = false;
    const stopIfGone = (seen: Seen[]): void => {
      isGone ||= seen.some((it) => it.before.kind === "file" && it.after.kind === "absent" && !it.unwatched);
      if (isGone) throw new Error("A file is gone.");
    };
    try {
      return await this.planAndWrite(options, () => prepare(this.planHost(stopIfGone)));
    } catch (error) {
      if (!isGone) throw error;
    }
    await this.recorder.lookEverywhere();
    return this.planAndWrite(options, () => prepare(this.planHost()));
  }

  private planAndWrite(options: UndoOptions, prepare: () => Job): Promise<Outcome> {
    const { store } = this.site;
    const attempt = (): Outcome | undefined => {
      const planAndAnnounce = () => {
        recover(this.site);
        const job = prepare();
        const goesAhead = job.plan.outcome.verdict === "done" && !options.dryRun;
        return { job, intent: goesAhead ? announce(this.site, job.plan.writes) : undefined };
      };
      const { job, intent } = options.dryRun
        ? store.transaction(planAndAnnounce)
        : store.durably(planAndAnnounce);
      const outcome = {
        ...job.plan.outcome,
        running: store.ledger.running(Date.now()).map(({ turn }) => turn),
      };
      if (!intent) return outcome;
      try {
        return store.transaction(() => {
          if (!carryOut(this.site, intent)) return undefined;
          job.remember();
          this.takeInto(job.plan.writes);
          return outcome;
        });
      } catch (error) {
        throw this.rollBackAfter(error);
      }
    };
    return this.recorder.inOrder(() => {
      for (let tries = 0; tries < 100; tries++) {
        const outcome = store.versions.holding(attempt);
        if (outcome) return outcome;
      }
      throw new Error("The history is too busy just now. Nothing was written; try again.");
    });
  }

  private rollBackAfter(cause: unknown): Error {
    try {
      this.recorder.exclusively(() => {});
      return new Error(`${messageOf(cause)}. Nothing was changed.`, { cause });
    } catch (second) {
      const later = "The next command will put back the files already written";
      return new Error(`${messageOf(cause)}. ${later}; that failed now: ${messageOf(second)}.`, { cause });
    }
  }

  /** Brings the stored tree up to the writes, so that no later look takes them for someone's change. */
  private takeInto(writes: Write[]): void {
    const written = new Map(writes.map(({ path, after }) => [path, after]));
    const observer = new Observer(this.site);
    for (const path of [...written.keys()].sort()) observer.checkNamed(path, false);
    const unplanned = observer
      .takeSeen()
      .map((seen) => ({ ...seen, before: written.get(seen.path) ?? seen.before }));
    this.recorder.bookkeeper.file(unplanned.filter(({ before, after }) => !isSameState(before, after)));
  }

  /** Its `state` records what it finds, so that needs a transaction. `onSeen` hears of it first. */
  planHost(onSeen?: (seen: Seen[]) => void): PlanHost {
    const { disk, store } = this.site;
    const observer = new Observer(this.site);
    return {
      read: (hash) => store.versions.read(hash),
      offer: (bytes) => store.versions.offer(bytes),
      state: (path) => {
        const state = observer.checkNamed(path, false);
        const seen = observer.takeSeen();
        onSeen?.(seen);
        this.recorder.bookkeeper.file(seen);
        return state;
      },
      // A folder that cannot be listed is not known to be empty.
      names: (folder) => disk.names(folder) ?? ["?"],
      isIntact: (hash) => store.versions.read(hash) !== undefined,
      editsAfter: (path, edit) =>
        store.ledger
          .edits("path = ? AND id > ?", path, edit)
          .filter(({ echo, fragment, imported }) => !echo && !fragment && !imported),
      siblings: (edit) => store.ledger.siblings(edit),
      isImported: (turn) => store.ledger.turn(turn)?.source !== undefined,
    };
  }
}
