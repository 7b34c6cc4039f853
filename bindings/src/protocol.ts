/** The review service's protocol. It needs no wasm and no Node, so any runtime can import it. */
import type {
  CallSummary,
  ChangeSet,
  ChangesRequest,
  Checkpoint,
  Comment,
  CommentsRequest,
  CommitRequest,
  Committed,
  ContentRequest,
  Decided,
  FileVersion,
  HistoryRequest,
  LogRequest,
  NewComment,
  Outcome,
  Overview,
  RedoRequest,
  Restored,
  RestoreRequest,
  RowsRequest,
  RowWindow,
  Target,
  TurnSummary,
  UndoRequest,
  UnkeepRequest,
  WorkspaceStatus,
} from "../generated/engine.js";

export type {
  Author,
  Change,
  ChangeKind,
  ChangeSet,
  ChangesRequest,
  Checkpoint,
  Comment,
  Committed,
  Conflict,
  Content,
  Counts,
  Culprit,
  Doubt,
  ErrorKind,
  FileSummary,
  FileVersion,
  FileWrite,
  HunkView,
  IncompleteReason as Gap,
  Layout,
  Line,
  LineState,
  LogRequest,
  NewComment,
  Notice,
  Obstacle,
  ObstacleReason,
  OtherSession,
  Outcome,
  Overlap,
  Overview,
  Pair,
  RedoRequest,
  Remedy,
  Restored,
  Row,
  RowRequest,
  RowWindow,
  Scope,
  Span,
  State,
  Status,
  Take,
  Target,
  TurnSummary,
  UndoOptions,
  UnkeepRequest,
  Verdict,
  WorkspaceStatus,
} from "../generated/engine.js";

/** Every request and answer is plain JSON. A refusal is an answer; only bad requests and failures throw. */
export interface ReviewService {
  status(request: Record<string, never>): Promise<WorkspaceStatus>;
  /** Answers once the revision differs from the one given, or after `timeout` ms (20 s at most). */
  wait(request: { revision: number; timeout?: number }): Promise<WorkspaceStatus>;
  /** Oldest first. An imported turn may be older than turns with lower numbers. */
  log(request: LogRequest): Promise<TurnSummary[]>;
  /** A turn's tool calls that changed something, in order. A `call` scope takes the key. */
  calls(request: { turn: number }): Promise<CallSummary[]>;
  changes(request: ChangesRequest): Promise<ChangeSet>;
  rows(request: RowsRequest): Promise<RowWindow>;
  /** One side, whole or its first `limit` bytes: `text` is decoded for display, `base64` is the exact bytes. */
  content(request: ContentRequest): Promise<string>;
  /** Newest first. `before` is an edit number, for paging back. */
  history(request: HistoryRequest): Promise<FileVersion[]>;
  /** Which of these paths hold contents that must reach no export and no agent. */
  privatePaths(request: { paths: string[] }): Promise<string[]>;
  undo(request: UndoRequest): Promise<Outcome>;
  redo(request: RedoRequest): Promise<Outcome>;
  keep(request: Target): Promise<Decided>;
  /** Puts kept changes back on the pending list. */
  unkeep(request: UnkeepRequest): Promise<Decided>;
  markReviewed(request: { change: string; reviewed: boolean }): Promise<Record<string, never>>;
  /** Oldest first. They follow their lines through later edits. */
  comments(request: CommentsRequest): Promise<Comment[]>;
  /** The agent gets it once, with its next prompt. */
  addComment(request: NewComment): Promise<Comment>;
  editComment(request: { id: number; text: string }): Promise<Comment>;
  removeComment(request: { id: number }): Promise<Record<string, never>>;
  /** For an agent that cannot be told: the comments not yet told, as text to paste. They then count as told. */
  takeComments(request: Record<string, never>): Promise<string | null | undefined>;
  /** What is pending, running, uncertain or unprotected. */
  overview(request: Record<string, never>): Promise<Overview>;
  /** Commits exactly these turns' lines, or all that is kept, through the user's own git. */
  commit(request: CommitRequest): Promise<Committed>;
  /** Oldest first. */
  checkpoints(request: Record<string, never>): Promise<Checkpoint[]>;
  checkpoint(request: { name: string }): Promise<Checkpoint>;
  /** Puts all source back to a checkpoint or a time. `redo` takes that back. */
  restoreAt(request: RestoreRequest): Promise<Restored>;
}

/** Whether a turn gets a card. */
export function hasChanges({
  files,
  outside,
  ignored = [],
  notices = [],
  gaps,
  status,
}: TurnSummary): boolean {
  return files.length + outside.length + ignored.length + notices.length + gaps.length > 0 || !!status;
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
  "unkeep",
  "markReviewed",
  "comments",
  "addComment",
  "editComment",
  "removeComment",
  "takeComments",
  "overview",
  "commit",
  "checkpoints",
  "checkpoint",
  "restoreAt",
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
