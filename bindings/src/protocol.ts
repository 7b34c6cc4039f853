/** The review service's protocol. It needs no wasm and no Node, so any runtime can import it. */
import type {
  Author,
  Counts,
  Outcome,
  RowRequest,
  RowWindow,
  Scope,
  State,
  Target,
  TurnSummary,
  UndoOptions,
  Verdict,
  ChangeSet as WholeChangeSet,
} from "../generated/engine.js";

export type {
  Author,
  Change,
  ChangeKind,
  Content,
  Counts,
  Culprit,
  Doubt,
  FileSummary,
  FileWrite,
  Gap,
  HunkView,
  Layout,
  Line,
  Obstacle,
  ObstacleReason,
  Outcome,
  Overlap,
  Remedy,
  Row,
  RowRequest,
  RowWindow,
  Scope,
  Span,
  State,
  Status,
  Target,
  TurnSummary,
  UndoOptions,
  Verdict,
} from "../generated/engine.js";

export interface WorkspaceStatus {
  root: string;
  /** Rises with every change to the history, whichever process made it. */
  revision: number;
  /** Turns that have not reported their end. */
  running: number[];
  /** Turns up to this number were dropped to keep the store under its cap. */
  droppedThrough: number;
  canRedo: boolean;
}

export interface ChangesRequest {
  scope: Scope;
  /** Only the changes to this file or folder. */
  path?: string;
  /** In place of `path`: only about so many files, from the top of the tree. The others are not diffed. */
  first?: number;
}

export interface ChangeSet extends WholeChangeSet {
  /** `first` left files out, of the totals too. */
  partial?: boolean;
}

export interface LogRequest {
  session?: string;
  /** Only the turn that the host knows by this key. Needs `session`. */
  key?: string;
  turn?: number;
  /** Only turns that come before this one, for paging back. */
  before?: number;
  /** Only the latest so many. */
  limit?: number;
}

/** Two states of one file: a change by its id, or any pair, such as a `FileWrite` or a `FileVersion`. */
export type Pair = { change: string } | { before: State; after: State };

export interface FileVersion extends Counts {
  edit: number;
  before: State;
  after: State;
  author: Author;
  turn?: number;
  prompt?: string;
  tool?: string;
  at: number;
}

/** With no `turn`, the latest undo. With one, the undos of that turn, or of one file in it. */
export interface RedoRequest extends UndoOptions {
  turn?: number;
  path?: string;
}

/** Every request and answer is plain JSON. A refusal is an answer; only bad requests and failures throw. */
export interface ReviewService {
  status(request: Record<string, never>): Promise<WorkspaceStatus>;
  /** Answers once the revision differs from the one given, or after `timeout` ms (20 s at most). */
  wait(request: { revision: number; timeout?: number }): Promise<WorkspaceStatus>;
  /** Oldest first. An imported turn may be older than turns with lower numbers. */
  log(request: LogRequest): Promise<TurnSummary[]>;
  /** A turn's tool calls that changed something, in order. A `call` scope takes the key. */
  calls(request: { turn: number }): Promise<{ key: string; tool: string }[]>;
  changes(request: ChangesRequest): Promise<ChangeSet>;
  rows(request: { pair: Pair } & RowRequest): Promise<RowWindow>;
  /** One side, whole or its first `limit` bytes: `text` is decoded for display, `base64` is the exact bytes. */
  content(request: {
    pair: Pair;
    side: "before" | "after";
    as: "text" | "base64";
    limit?: number;
  }): Promise<string>;
  /** Newest first. `before` is an edit number, for paging back. */
  history(request: { path: string; before?: number; limit?: number }): Promise<FileVersion[]>;
  /** Which of these paths hold contents that must reach no export and no agent. */
  privatePaths(request: { paths: string[] }): Promise<string[]>;
  undo(request: Target & UndoOptions): Promise<Outcome>;
  redo(request: RedoRequest): Promise<Outcome>;
  keep(request: Target): Promise<{ verdict: Verdict; paths: string[] }>;
  markReviewed(request: { change: string; reviewed: boolean }): Promise<Record<string, never>>;
}

/** Whether a turn gets a card. */
export function hasChanges({ files, outside, gaps, status }: TurnSummary): boolean {
  return files.length + outside.length + gaps.length > 0 || !!status;
}

export type Method = keyof ReviewService;

export const METHODS = [
  "status",
  "wait",
  "log",
  "calls",
  "changes",
  "rows",
  "content",
  "history",
  "privatePaths",
  "undo",
  "redo",
  "keep",
  "markReviewed",
] as const satisfies readonly Method[];

/** Carries one request to `serve` and its answer back: HTTP, a host's RPC, a worker. */
export type Transport = (method: Method, request: unknown) => Promise<unknown>;

/** The near end of a transport. */
export function connect(transport: Transport): ReviewService {
  const methods = METHODS.map((method) => [method, (request: unknown) => transport(method, request)]);
  return Object.fromEntries(methods) as ReviewService;
}

/** The far end of a transport. */
export function serve(service: ReviewService): (method: string, request: unknown) => Promise<unknown> {
  return async (method, request) => {
    const known = METHODS.find((name) => name === method);
    if (!known) throw new Error(`Unknown method: ${method}`);
    return service[known]((request ?? {}) as never);
  };
}
