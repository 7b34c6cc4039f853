import { basename, isAbsolute, resolve } from "node:path";
import {
  type Change,
  type Comment,
  connect,
  type ReviewService,
  type Target,
  type TurnSummary,
} from "turnback/protocol";
import {
  type Cell,
  createReviewStore,
  inTreeOrder,
  type Loaded,
  type ReviewStore,
  reveal,
} from "turnback/view";
import { type Uri, workspace } from "vscode";
import type { Backend } from "./backend.js";

/** How many of the latest turns are followed. */
export const TURNS_PER_PAGE = 50;

/** What a history needs to know of the window that shows it. */
export interface ProjectWindow {
  uriOf(file: string): Uri;
  hasSeveral(): boolean;
  onChange(): void;
}

/** One root's history, followed live. */
export class Project {
  readonly service: ReviewService;
  readonly store: ReviewStore;
  /** By present path, in the order of the explorer. Each file's changes are oldest first. */
  pending = new Map<string, Change[]>();
  /** Oldest first. */
  turns: TurnSummary[] = [];
  comments: Comment[] = [];
  /** Why the history cannot be read just now. */
  error: string | undefined;
  /** Resolves once `pending` and `turns` have been fetched. */
  readonly loaded: Promise<unknown>;
  private readonly stops: (() => void)[] = [];

  constructor(
    readonly root: string,
    readonly backend: Backend,
    private readonly window: ProjectWindow,
  ) {
    this.service = connect((method, request) => backend.review(root, method, request));
    this.store = createReviewStore({ service: this.service });
    const { live, status } = this.store.queries;
    const pending = live("pending", async () => {
      const { changes } = await this.service.changes({ scope: { kind: "pending" } });
      const renames = new Map(Object.entries(await backend.pendingRenames(root)));
      return changes.map((change) => ({ change, path: renames.get(change.path) ?? change.path }));
    });
    const turns = live("turns", () => this.service.log({ limit: TURNS_PER_PAGE }));
    this.loaded = Promise.all([
      this.follow(pending, (changes) => {
        this.pending = new Map();
        for (const { change, path } of inTreeOrder(changes)) {
          this.pending.set(path, [...this.pendingIn(path), change]);
        }
      }),
      this.follow(turns, (value) => {
        this.turns = value;
      }),
      this.follow(
        live("comments", () => this.service.comments({})),
        (value) => {
          this.comments = value;
        },
      ),
      this.follow(status, () => {}),
    ]);
  }

  private follow<Value>(cell: Cell<Loaded<Value>>, take: (value: Value) => void): Promise<void> {
    return new Promise((loaded) => {
      const stop = cell.subscribe(() => {
        const { value, error } = cell.get();
        if (value !== undefined) take(value);
        this.error = error;
        this.window.onChange();
        loaded();
      });
      this.stops.push(stop, loaded);
    });
  }

  /** As the explorer calls it. */
  get name(): string {
    const { fsPath } = this.uriOf("");
    return workspace.workspaceFolders?.find(({ uri }) => uri.fsPath === fsPath)?.name ?? basename(fsPath);
  }

  /** Says which folder a message is about, where it could be another. */
  named(message: string): string {
    return this.window.hasSeveral() ? `${reveal(this.name)}: ${message}` : message;
  }

  get canRedo(): boolean {
    return this.store.queries.status.get().value?.canRedo === true;
  }

  /** The files that are pending, or that one of the latest turns changed. */
  changedPaths(): string[] {
    const recent = this.turns.flatMap(({ files }) => files.map(({ path }) => path));
    return [...new Set([...this.pending.keys(), ...recent])];
  }

  pendingIn(path: string): Change[] {
    return this.pending.get(path) ?? [];
  }

  /** All that is pending, or all of it in one file, under whatever names. What was kept stays. */
  pendingTarget(path?: string): Target {
    const all: Target = { scope: { kind: "pending" }, pendingOnly: true };
    if (path === undefined) return all;
    const names = new Set([path, ...this.pendingIn(path).map((change) => change.path)]);
    return names.size > 1 ? { ...all, paths: [...names] } : { ...all, path };
  }

  uriOf(path: string): Uri {
    return this.window.uriOf(resolve(this.root, path));
  }

  pathOf(uri: Uri): Promise<string> {
    return this.backend.locate(this.root, uri.fsPath);
  }

  close(): Promise<void> {
    for (const stop of this.stops) stop();
    return this.backend.close(this.root);
  }
}

/** A file as a history names it. */
export interface ProjectFile {
  project: Project;
  path: string;
}

export const isInsideRoot = ({ path }: ProjectFile): boolean => !isAbsolute(path);
