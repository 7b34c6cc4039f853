/** What an undo, restore or redo would do under the user's choices. */
import type {
  Obstacle,
  OtherSession,
  Outcome,
  RedoRequest,
  Remedy,
  ReviewService,
  Target,
  UndoOptions,
} from "../protocol.js";

export type Intent =
  { action: "undo" | "restore"; target: Target; path?: string } | { action: "redo"; request: RedoRequest };

/** A way past an obstacle, or more to take: what was kept, or other sessions' later turns. */
export type Choice = Remedy | "kept" | "otherSessions";
export type Choices = Partial<Record<Choice, boolean>>;

export interface Preview {
  intent: Intent;
  choices: Choices;
  /** What confirming would write, under `choices`. Confirming needs its verdict to be `done`. */
  outcome: Outcome;
  /** All that blocks it, including what `choices` now overrides. */
  obstacles: Obstacle[];
  /** The choices to offer. */
  remedies: Choice[];
  /** The files in which it meets changes that were kept. */
  kept: string[];
  otherSessions: OtherSession[];
}

const CHOICES: Choice[] = ["kept", "otherSessions", "uncertain", "partial", "force"];

/** Kept changes are spared unless they are chosen, or are the very hunk that was asked for. */
export function send(
  service: ReviewService,
  { intent, choices, otherSessions }: Pick<Preview, "intent" | "choices" | "otherSessions">,
  more: UndoOptions,
): Promise<Outcome> {
  const { kept, otherSessions: takesOthers, ...remedies } = choices;
  if (intent.action === "redo") return service.redo({ ...intent.request, ...remedies, ...more });
  const { target } = intent;
  const scope =
    takesOthers && target.scope.kind === "since"
      ? { ...target.scope, forks: [...(target.scope.forks ?? []), ...otherSessions.map((it) => it.session)] }
      : target.scope;
  const pendingOnly = target.pendingOnly || !(kept || target.hunk);
  return service.undo({ ...target, scope, pendingOnly, ...remedies, ...more });
}

export async function preview(service: ReviewService, intent: Intent, choices: Choices): Promise<Preview> {
  const own = await send(service, { intent, choices: {}, otherSessions: [] }, { dryRun: true });
  const otherSessions = own.otherSessions ?? [];
  const dryRun = (choices: Choices) => send(service, { intent, choices, otherSessions }, { dryRun: true });

  // Each step can uncover more: another session's kept work, a kept hunk's conflict.
  const wide = choices.otherSessions ? await dryRun({ otherSessions: true }) : own;
  const plain = choices.kept ? await dryRun({ otherSessions: choices.otherSessions, kept: true }) : wide;
  const overrides = CHOICES.some((it) => choices[it] && it !== "kept" && it !== "otherSessions");
  const outcome = overrides ? await dryRun(choices) : plain;

  const kept = wide.obstacles.flatMap(({ reason, path }) => (reason === "kept" ? path : []));
  const mayTakeKept =
    intent.action !== "redo" && !intent.target.pendingOnly && intent.target.scope.kind !== "pending";
  const offered: (Choice | false)[] = [
    mayTakeKept && kept.length > 0 && "kept",
    otherSessions.length > 0 && "otherSessions",
    ...plain.remedies,
    ...outcome.remedies,
  ];
  const blocking = (it: Outcome) => it.obstacles.filter(({ blocking }) => blocking);
  const remaining = new Set(blocking(outcome).map(({ path }) => path));
  return {
    intent,
    choices,
    outcome,
    obstacles: [...blocking(outcome), ...blocking(plain).filter(({ path }) => !remaining.has(path))],
    remedies: CHOICES.filter((choice) => choices[choice] || offered.includes(choice)),
    kept,
    otherSessions,
  };
}
