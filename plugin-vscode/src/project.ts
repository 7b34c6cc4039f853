import { basename, isAbsolute, resolve } from "node:path";
import { type Change, connect, type ReviewService, type TurnSummary } from "turnback/protocol";
import { type Cell, createReviewStore, inTreeOrder, type Loaded, type ReviewStore } from "turnback/view";
import type { Uri } from "vscode";
import type { Backend } from "./backend.js";

/** How many of the latest turns are followed. */
export const TURNS_PER_PAGE = 50;

/** One root's history, followed live. */
export class Project {
  readonly name: string;
  readonly service: ReviewService;
  readonly store: ReviewStore;
  /** By path, in the order of the explorer. Each file's changes are oldest first. */
  pending = new Map<string, Change[]>();
  /** Oldest first. */
  turns: TurnSummary[] = [];
  /** Why the history cannot be read just now. */
  error: string | undefined;
  /** Resolves once `pending` and `turns` have been fetched. */
  readonly loaded: Promise<unknown>;
  private readonly stops: (() => void)[] = [];

  constructor(
    readonly root: string,
    readonly backend: Backend,
    private readonly toUri: (file: string) => Uri,
    private readonly onChange: () => void,
  ) {
    this.name = basename(toUri(root).fsPath);
    this.service = connect((method, request) => backend.review(root, method, request));
    this.store = createReviewStore({ service: this.service });
    const { live, status } = this.store.queries;
    const pending = live("pending", () => this.service.changes({ scope: { kind: "pending" } }));
    const turns = live("turns", () => this.service.log({ limit: TURNS_PER_PAGE }));
    this.loaded = Promise.all([
      this.follow(pending, ({ changes }) => {
        this.pending = new Map();
        for (const change of inTreeOrder(changes)) {
          this.pending.set(change.path, [...this.pendingIn(change.path), change]);
        }
      }),
      this.follow(turns, (value) => {
        this.turns = value;
      }),
      this.follow(status, () => {}),
    ]);
  }

  private follow<Value>(cell: Cell<Loaded<Value>>, take: (value: Value) => void): Promise<void> {
    return new Promise((loaded) => {
      const stop = cell.subscribe(() => {
        const { value, error } = cell.get();
        if (value !== undefined) take(value);
        this.error = error;
        this.onChange();
        loaded();
      });
      this.stops.push(stop, loaded);
    });
  }

  get canRedo(): boolean {
    return this.store.queries.status.get().value?.canRedo === true;
  }

  pendingIn(path: string): Change[] {
    return this.pending.get(path) ?? [];
  }

  uriOf(path: string): Uri {
    return this.toUri(resolve(this.root, path));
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
