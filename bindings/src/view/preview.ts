/** What an undo, restore or redo would do under the user's choices. */
import type {
  Obstacle,
  OtherSession,
  Outcome,
  RedoRequest,
  Remedy,
  Restored,
  ReviewService,
  Target,
  UndoOptions,
} from "../protocol.js";
import { conflictsIn, type FileConflict, type Resolution } from "./conflicts.js";

export type Intent =
  | { action: "undo" | "restore"; target: Target; path?: string }
  | { action: "redo"; request: RedoRequest }
  /** The whole workspace, to a checkpoint's name or a time. */
  | { action: "restoreAt"; at: string };

/** A way past an obstacle, or more to take: what was kept, or other sessions' later turns. */
export type Choice = Remedy | "resolved" | "kept" | "otherSessions";
export type Choices = Partial<Record<Choice, boolean>>;

/** Each decides every conflict that is not settled on its own, so at most one is chosen. */
export const WAYS_THROUGH = ["withLater", "merge", "resolved", "force"] as const;
const CHOICES: Choice[] = ["kept", "otherSessions", "uncertain", "partial", ...WAYS_THROUGH];

export interface Request {
  intent: Intent;
  choices: Choices;
  resolutions: Resolution[];
  /** Those whose later turns a restore would leave. */
  otherSessions: OtherSession[];
}

export interface Preview extends Request {
  /** What confirming would write. Confirming needs its verdict to be `done`. */
  outcome: Outcome & Partial<Restored>;
  /** All that blocks it, including what is now overridden or settled. */
  obstacles: Obstacle[];
  /** The settled ones too. */
  conflicts: FileConflict[];
  /** The choices to offer. */
  remedies: Choice[];
  /** The files in which it meets changes that were kept. */
  kept: string[];
}

/** Kept changes are spared unless they are chosen, or are the very hunk that was asked for. */
export function send(service: ReviewService, request: Request, more: UndoOptions): Promise<Outcome> {
  const { intent, resolutions, otherSessions } = request;
  const { kept, otherSessions: takesOthers, ...remedies } = request.choices;
  const choices = resolutions.map(({ conflict, take, text }) => ({ conflict: conflict.id, take, text }));
  const options = { ...remedies, choices, ...more };
  if (intent.action === "redo") return service.redo({ ...intent.request, ...options });
  if (intent.action === "restoreAt") return service.restoreAt({ at: intent.at, ...options });
  const { target } = intent;
  const scope =
    takesOthers && target.scope.kind === "since"
      ? { ...target.scope, forks: [...(target.scope.forks ?? []), ...otherSessions.map((it) => it.session)] }
      : target.scope;
  const pendingOnly = target.pendingOnly || !(kept || target.hunk);
  return service.undo({ ...target, scope, pendingOnly, ...options });
}

const blockersOf = ({ obstacles }: Outcome) => obstacles.filter(({ blocking }) => blocking);

/** `merged` holds the files in which markers were written, which the user may have settled since. */
export async function preview(
  service: ReviewService,
  { intent, choices, resolutions }: Omit<Request, "otherSessions">,
  merged: Set<string>,
): Promise<Preview> {
  const dryRun = (request: Partial<Request>) =>
    send(service, { intent, choices: {}, resolutions: [], otherSessions: [], ...request }, { dryRun: true });
  const own = await dryRun({});
  const { otherSessions = [] } = own;

  // Each step can uncover more: another session's kept work, a kept hunk's conflict.
  const { kept: takesKept, otherSessions: takesOthers, ...overrides } = choices;
  const wide = takesOthers ? await dryRun({ otherSessions, choices: { otherSessions: true } }) : own;
  const plain = takesKept
    ? await dryRun({ otherSessions, choices: { otherSessions: takesOthers, kept: true } })
    : wide;
  const isPlain = resolutions.length === 0 && !Object.values(overrides).includes(true);
  const outcome = isPlain ? plain : await dryRun({ otherSessions, choices, resolutions });

  const remaining = new Set(blockersOf(outcome).map(({ path }) => path));
  const obstacles = [...blockersOf(outcome), ...blockersOf(plain).filter(({ path }) => !remaining.has(path))];
  const met = [...conflictsIn(plain), ...resolutions.map((it) => it.conflict), ...conflictsIn(outcome)];
  const kept = wide.obstacles.flatMap(({ reason, path }) => (reason === "kept" ? path : []));
  const mayTakeKept =
    "target" in intent && !intent.target.pendingOnly && intent.target.scope.kind !== "pending";
  const offered: (Choice | false)[] = [
    mayTakeKept && kept.length > 0 && "kept",
    otherSessions.length > 0 && "otherSessions",
    obstacles.some(({ path }) => merged.has(path)) && "resolved",
    ...plain.remedies,
    ...outcome.remedies,
  ];
  return {
    ...{ intent, choices, resolutions, otherSessions, outcome, obstacles, kept },
    conflicts: [...new Map(met.map((conflict) => [conflict.id, conflict])).values()],
    remedies: CHOICES.filter((choice) => choices[choice] || offered.includes(choice)),
  };
}
