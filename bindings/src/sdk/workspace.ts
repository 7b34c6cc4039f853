import { resolve } from "node:path";
import type {
  Collected,
  Forgotten,
  HostEvent,
  Opened,
  Recorded,
  Reported,
  StoreReport,
  TurnReport,
} from "../../generated/engine.js";
import { type FileSystem, filesAdapter } from "../adapters/files.js";
import { StatThread } from "../adapters/stat-thread.js";
import { Connection, type Progress } from "../engine/connection.js";
import { messageOf } from "../errors.js";
import type { ReviewService } from "../protocol.js";
import { reviewService } from "./review.js";

export interface WorkspaceOptions {
  /** Where the stores are. `$TURNBACK_HOME`, or else the user's data folder, by default. */
  home?: string;
  /** The folder is the root itself, even inside a git work tree. It may be gone, and its history remain. */
  exact?: boolean;
  /** In place of `node:fs`, for everything inside the workspace. It is scanned, never watched. */
  fs?: FileSystem;
  /** The process lives on between events, so it watches the tree and works in the background. */
  resident?: boolean;
  /** How long a command waits for the first capture, in milliseconds. 20 s by default. */
  patience?: number;
  onProgress?: Progress;
}

export type Saved = Opened;

/** Reads and saves the workspace's small UTF-8 files for a text box. It never creates one. */
export interface Editor {
  open(path: string): Opened;
  /** Writes nothing unless the file still is the `version` that `open` gave. */
  save(path: string, version: string, text: string): Promise<Saved>;
}

/** One root folder and its history. */
export class Workspace {
  readonly root: string;
  readonly home: string;
  readonly review: ReviewService;
  /** For hosts that let the user edit a file in a text box. */
  readonly editor: Editor;
  /** @internal */
  readonly engine: Connection;
  private readonly statThread: StatThread | undefined;

  constructor(folder: string, { fs, onProgress, home, exact, resident, patience }: WorkspaceOptions) {
    // A watched tree is scanned only in the background.
    this.statThread = fs || (resident && process.platform === "linux") ? undefined : new StatThread();
    const request = {
      folder: resolve(folder),
      home: home && resolve(home),
      exact,
      resident,
      patience: patience && Math.min(patience, Number.MAX_SAFE_INTEGER),
    };
    const engine = new Connection(request, filesAdapter(fs, this.statThread), onProgress);
    this.engine = engine;
    this.root = engine.root;
    this.home = engine.home;
    this.review = reviewService(engine);
    this.editor = {
      open: (path) => engine.ask("openForEditing", path),
      save: (path, version, text) => engine.inOrder("saveEdited", { path, version, text }),
    };
  }

  /**
   * Records one event. Await a call's start before the tool runs, and its end before the next one does.
   * It never rejects. `at` is when the event was raised, if that was earlier than now.
   */
  record(event: HostEvent, at = Date.now()): Promise<Recorded> {
    return this.engine.inOrder<Recorded>("record", { event, at }).catch((error) => ({
      warning: `Turnback could not record this step: ${messageOf(error)}`,
      versions: [],
    }));
  }

  /**
   * For hosts that report a turn only once it is over: call it on hearing that one has begun, however late.
   * The tree is followed from now until `reportTurn` or `dropTurn`. `label` is the host's name for the turn.
   */
  expectTurn(session: string, label?: string): Promise<void> {
    return this.engine.inOrder("expectTurn", { session, label, at: Date.now() });
  }

  /** Records a finished turn, and gives its number. */
  reportTurn(report: TurnReport): Promise<Reported> {
    return this.engine.inOrder("reportTurn", report);
  }

  /** The turn that was expected will not be reported. */
  dropTurn(session: string): Promise<void> {
    return this.engine.inOrder("dropTurn", session);
  }

  /** Captures the tree now, so that no call has to wait for that. */
  capture(): Promise<void> {
    return this.engine.inParts("capture");
  }

  /** Lists what interrupted calls have changed. Call it when the user opens a view; an undo does it itself. */
  catchUp(): Promise<void> {
    return this.engine.inOrder("catchUp");
  }

  /** For editors, before they save a file: whatever is in it so far is not from this save. */
  beforeUserSave(paths: string | string[]): Promise<void> {
    return this.engine.inOrder("beforeUserSave", [paths].flat());
  }

  /**
   * For editors, after the save: the change is the user's, even while a command is running. With the time at
   * which the save began, that holds even if another process has seen the change first. Give both ends of a
   * rename together.
   */
  afterUserSave(paths: string | string[], beganAt?: number): Promise<void> {
    return this.engine.inOrder("afterUserSave", { paths: [paths].flat(), beganAt, endedAt: Date.now() });
  }

  /** For editors: the files with pending changes that have been renamed since, each with its name now. */
  pendingRenames(): Record<string, string> {
    return this.engine.ask("pendingRenames");
  }

  /** A message for the next commit, from the kept turns that it would hold. Nothing if there are none. */
  draftCommitMessage(): string | undefined {
    return this.engine.ask("draftCommitMessage");
  }

  /** The history's name for a path: relative to the root with `/`, or absolute if it lies outside. */
  locate(path: string, cwd?: string): string {
    return this.engine.ask("locate", { path, cwd });
  }

  /** The other way: where a path of the history is on this machine. */
  resolve(path: string): string {
    return this.engine.ask("resolve", path);
  }

  /** Applies the size caps now, and frees all unused space. Each turn's end does the former itself. */
  collect(): Promise<Collected> {
    return this.engine.inOrder("collect");
  }

  /** Erases the history of a file or folder, named as `locate` names it. */
  forget(path: string): Promise<Forgotten> {
    return this.engine.inOrder("forget", path);
  }

  /** Checks the store, and every version in it. */
  check(): StoreReport {
    return this.engine.ask("check");
  }

  /** Resolves once every event given so far, and the scans they began, are in the store. */
  idle(): Promise<void> {
    return this.engine.idle();
  }

  async close(): Promise<void> {
    await this.engine.close();
    this.statThread?.stop();
  }
}

/** Opens the workspace that a folder belongs to: its git work tree, else the folder itself. */
export function openWorkspace(folder: string, options: WorkspaceOptions = {}): Workspace {
  return new Workspace(folder, options);
}

/**
 * At a prompt of a forked session: what the user has undone, since the prompt before, of the turns it inherits.
 * `lineage` is the fork and then those it descends from. `earlier` are the keys of its turns so far, oldest first.
 */
export function forkNote({ engine }: Workspace, lineage: string[], earlier: string[]): string | undefined {
  return engine.ask("forkNote", { lineage, earlier });
}
