/** Undo, restore and redo: preview, ask, then write exactly what was previewed. */

import { messageOf } from "../errors.js";
import type {
  Obstacle,
  Outcome,
  RedoRequest,
  Remedy,
  ReviewService,
  Target,
  UndoOptions,
} from "../protocol.js";
import { type Cell, createCell } from "./cell.js";

export type Intent =
  { action: "undo" | "restore"; target: Target; path?: string } | { action: "redo"; request: RedoRequest };

export type Choices = Partial<Record<Remedy, boolean>>;

export interface Confirmation {
  intent: Intent;
  /** What confirming would write, under `choices`. Confirming needs its verdict to be `done`. */
  outcome: Outcome;
  /** All that stood in the way, including what `choices` now overrides. */
  obstacles: Obstacle[];
  /** The choices to offer. */
  remedies: Remedy[];
  choices: Choices;
  busy: boolean;
  /** The files changed after the last preview, so this is a new one. */
  renewed: boolean;
  error?: string;
}

export type Notice =
  | { kind: "done"; action: Intent["action"]; files: number; skipped: number }
  | { kind: "nothing"; action: Intent["action"] | "keep" }
  | { kind: "kept" | "stale" | "copied" | "openedInTerminal" }
  | { kind: "error"; message: string };

export interface Flow {
  confirmation: Cell<Confirmation | undefined>;
  begin(intent: Intent): Promise<void>;
  choose(remedy: Remedy, chosen: boolean): Promise<void>;
  confirm(): Promise<void>;
  cancel(): void;
}

const REMEDIES: Remedy[] = ["uncertain", "partial", "force"];

export function createFlow(service: ReviewService, finish: (notice: Notice) => Promise<void>): Flow {
  const confirmation = createCell<Confirmation | undefined>(undefined);
  let starting = false;

  const send = (intent: Intent, options: UndoOptions) =>
    intent.action === "redo"
      ? service.redo({ ...intent.request, ...options })
      : service.undo({ ...intent.target, ...options });

  function close(notice: Notice): Promise<void> {
    confirmation.set(undefined);
    return finish(notice);
  }

  /** Previews under `choices`, and ends the flow if there is nothing to confirm. */
  async function preview(intent: Intent, choices: Choices): Promise<Confirmation | undefined> {
    const plain = await send(intent, { dryRun: true });
    if (plain.verdict === "stale" || (plain.verdict === "nothing" && plain.obstacles.length === 0)) {
      await close(plain.verdict === "stale" ? { kind: "stale" } : { kind: "nothing", action: intent.action });
      return undefined;
    }
    const chosen = REMEDIES.some((remedy) => choices[remedy]);
    const outcome = chosen ? await send(intent, { ...choices, dryRun: true }) : plain;
    // What stands in the way now comes first: taking an uncertain edit can uncover a conflict.
    const overridden = plain.obstacles.filter(
      ({ path }) => !outcome.obstacles.some((it) => it.path === path),
    );
    const remedies = REMEDIES.filter(
      (remedy) => choices[remedy] || plain.remedies.includes(remedy) || outcome.remedies.includes(remedy),
    );
    const obstacles = [...outcome.obstacles, ...overridden];
    return { intent, outcome, obstacles, remedies, choices, busy: false, renewed: false };
  }

  async function write({ intent, choices, outcome }: Confirmation): Promise<Confirmation | undefined> {
    const { verdict, files, obstacles } = await send(intent, { ...choices, expect: outcome.digest });
    if (verdict === "done") {
      void close({ kind: "done", action: intent.action, files: files.length, skipped: obstacles.length });
      return undefined;
    }
    // Leave to overwrite one set of later changes is no leave to overwrite another.
    const next = await preview(intent, { ...choices, force: false });
    return next && { ...next, renewed: true };
  }

  async function advance(
    step: (current: Confirmation) => Promise<Confirmation | undefined>,
    choices?: Choices,
  ) {
    const current = confirmation.get();
    if (!current || current.busy) return;
    const waiting = { ...current, choices: choices ?? current.choices, busy: true };
    confirmation.set(waiting);
    const next = await step(waiting).catch((error) => ({ ...current, error: messageOf(error) }));
    if (confirmation.get() === waiting) confirmation.set(next);
    else if (next?.error !== undefined) await finish({ kind: "error", message: next.error });
  }

  async function start(intent: Intent): Promise<Confirmation | undefined> {
    const first = await preview(intent, {});
    if (!first) return undefined;
    const { verdict, obstacles, running } = first.outcome;
    // A hunk on screen is its own preview.
    const isHunk = intent.action === "undo" && intent.target.hunk !== undefined;
    if (isHunk && verdict === "done" && obstacles.length + running.length === 0) return write(first);
    // After an interrupt all is uncertain. The dialog says so, and one key goes on.
    const blocking = obstacles.filter((it) => it.blocking);
    const onlyDoubt = blocking.length > 0 && blocking.every((it) => it.doubt === "unfinished");
    return onlyDoubt ? preview(intent, { uncertain: true }) : first;
  }

  return {
    confirmation,
    async begin(intent) {
      if (starting || confirmation.get()) return;
      starting = true;
      await start(intent).then(confirmation.set, (error) =>
        close({ kind: "error", message: messageOf(error) }),
      );
      starting = false;
    },
    choose: (remedy, chosen) =>
      advance(({ intent, choices }) => preview(intent, choices), {
        ...confirmation.get()?.choices,
        [remedy]: chosen,
      }),
    confirm: () =>
      advance(async (it) => (it.outcome.verdict === "done" ? write(it) : { ...it, busy: false })),
    cancel: () => confirmation.set(undefined),
  };
}
