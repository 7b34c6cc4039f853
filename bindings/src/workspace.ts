import * as nodeFs from "node:fs";
import { normalize } from "node:path";
import type { HostEvent, TurnReport } from "../generated/engine.js";
import { Disk, type FileSystem, realPath } from "./disk/disk.js";
import { Git } from "./disk/git.js";
import { StatThread } from "./disk/stat-thread.js";
import { messageOf } from "./errors.js";
import type { ReviewService } from "./protocol.js";
import { Ignore } from "./recorder/ignore.js";
import type { Recorded } from "./recorder/looker.js";
import { Recorder, type RecorderOptions } from "./recorder/recorder.js";
import { Reporter } from "./recorder/reporter.js";
import type { Site } from "./recorder/site.js";
import { Watcher } from "./recorder/watcher.js";
import { draftCommitMessage } from "./review/commit-message.js";
import { Editor } from "./review/editor.js";
import { createReviewService } from "./review/service.js";
import { Undoer } from "./review/undoer.js";
import { findRoot } from "./root.js";
import { defaultHome, storeFolder } from "./store/location.js";
import { Store } from "./store/store.js";
import { type Collected, enforceCaps } from "./upkeep/caps.js";
import { checkStore, type StoreReport } from "./upkeep/check.js";
import { type Forgotten, forget } from "./upkeep/forget.js";

export interface WorkspaceOptions extends RecorderOptions {
  /** Where the stores are. `$TURNBACK_HOME`, or else the user's data folder, by default. */
  home?: string;
  /** The folder is the root itself, even inside a git work tree. It may be gone, and its history remain. */
  exact?: boolean;
  /** In place of `node:fs`, for everything inside the workspace. It is scanned, never watched. */
  fs?: FileSystem;
}

export interface Reported {
  turn: number;
  /** What went wrong after the turn was stored. */
  warning?: string;
}

function exactRoot(folder: string, fs: FileSystem): string {
  return fs.lstatSync(folder, { throwIfNoEntry: false }) ? realPath(fs, folder) : folder;
}

/** One root folder and its history. */
export class Workspace {
  readonly root: string;
  readonly home: string;
  readonly review: ReviewService;
  /** For hosts that let the user edit a file in a text box. */
  readonly editor: Editor;
  /** @internal */
  readonly site: Site;
  /** @internal */
  readonly recorder: Recorder;
  /** @internal */
  readonly undoer: Undoer;
  private readonly reporter: Reporter;
  private readonly closing = new AbortController();

  constructor(folder: string, options: WorkspaceOptions) {
    const fs = options.fs ?? nodeFs;
    this.root = options.exact ? exactRoot(folder, fs) : findRoot(folder);
    this.home = options.home ?? defaultHome();
    const disk = new Disk(this.root, fs);
    const git = new Git(this.root);
    const store = new Store(storeFolder(this.home, this.root), this.root);
    const ignore = new Ignore(disk, git, disk.locate(nodeFs.realpathSync.native(this.home)));
    const watcher = options.resident && !options.fs ? Watcher.start(disk, store.folder) : undefined;
    const statThread = watcher || options.fs ? undefined : new StatThread();
    this.site = { disk, git, ignore, store, watcher, statThread };
    this.recorder = new Recorder(this.site, options);
    this.undoer = new Undoer(this.site, this.recorder);
    this.reporter = new Reporter(this.site, this.recorder);
    this.editor = new Editor(this.site, this.undoer);
    this.review = createReviewService(this.site, this.recorder, this.undoer, this.closing.signal);
  }

  /**
   * Records one event. Await a call's start before the tool runs, and its end before the next one does.
   * It never rejects. `at` is when the event was raised, if that was earlier than now.
   */
  async record(event: HostEvent, at?: number): Promise<Recorded> {
    const recorded = await this.recorder.record(event, at);
    return recorded.turn && event.action.kind === "turnEnd" ? this.applyCaps(recorded) : recorded;
  }

  private applyCaps<Result extends { warning?: string }>(recorded: Result): Promise<Result> {
    return this.recorder
      .inOrder(() => enforceCaps(this.site.store, this.recorder, this.home, false))
      .then(
        () => recorded,
        (error) => ({ ...recorded, warning: `Turnback could not apply its size caps: ${messageOf(error)}` }),
      );
  }

  /**
   * For hosts that report a turn only once it is over: call it on hearing that one has begun, however late.
   * The tree is followed from now until `reportTurn` or `dropTurn`. `label` is the host's name for the turn.
   */
  expectTurn(session: string, label?: string): Promise<void> {
    return this.reporter.expect(session, label);
  }

  /** Records a finished turn, and gives its number. */
  async reportTurn(report: TurnReport): Promise<Reported> {
    return this.applyCaps<Reported>({ turn: await this.reporter.report(report) });
  }

  /** The turn that was expected will not be reported. */
  dropTurn(session: string): Promise<void> {
    return this.reporter.drop(session);
  }

  /** Captures the tree now, so that no call has to wait for that. */
  async capture(): Promise<void> {
    await this.recorder.coverage.complete();
  }

  /** Lists what interrupted calls have changed. Call it when the user opens a view; an undo does it itself. */
  catchUp(): Promise<void> {
    return this.undoer.catchUp();
  }

  /** For editors, before they save a file: whatever is in it so far is not from this save. */
  beforeUserSave(path: string): Promise<void> {
    return this.recorder.notice([this.locate(path)], false);
  }

  /**
   * For editors, after the save: the change is the user's, even while a command is running. With the time at
   * which the save began, that holds even if another process has seen the change first.
   */
  afterUserSave(path: string, beganAt?: number): Promise<void> {
    return this.recorder.notice([this.locate(path)], true, beganAt);
  }

  /** A message for the next commit, from the kept turns that it would hold. Nothing if there are none. */
  draftCommitMessage(): string | undefined {
    return draftCommitMessage(this.site);
  }

  /** The history's name for a path: relative to the root with `/`, or absolute if it lies outside. */
  locate(path: string, cwd?: string): string {
    return this.site.disk.locate(path, cwd);
  }

  /** Applies the size caps now, and frees all unused space. Each turn's end does the former itself. */
  collect(): Promise<Collected> {
    return this.recorder.inOrder(() => {
      const collected = enforceCaps(this.site.store, this.recorder, this.home, true);
      this.site.store.compact();
      return collected;
    });
  }

  /** Erases the history of a file or folder, named as `locate` names it. */
  forget(path: string): Promise<Forgotten> {
    return this.recorder.inOrder(() => forget(this.site, this.recorder, path));
  }

  /** Checks the store, and every version in it. */
  check(): StoreReport {
    return checkStore(this.site.store);
  }

  /** The other way: where a path of the history is on this machine. */
  resolve(path: string): string {
    return normalize(this.site.disk.native(path).toString());
  }

  /** Resolves once every event given so far, and the scans they began, are in the store. */
  idle(): Promise<void> {
    return this.recorder.idle();
  }

  async close(): Promise<void> {
    if (this.closing.signal.aborted) return;
    this.reporter.close();
    await this.recorder.close();
    this.closing.abort(new Error("The workspace is closed."));
    this.site.watcher?.close();
    this.site.statThread?.stop();
    this.site.ignore.close();
    this.site.store.close();
  }
}

/** Opens the workspace that a folder belongs to: its git work tree, else the folder itself. */
export function openWorkspace(folder: string, options: WorkspaceOptions = {}): Workspace {
  return new Workspace(folder, options);
}
