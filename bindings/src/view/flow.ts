/** Undo, restore and redo: preview, ask, then write exactly what was previewed. */
import type { Outcome, ReviewService } from "../protocol.js";
import { type Cell, createCell } from "./cell.js";
import type { Resolution } from "./conflicts.js";
import { type Failure, failureOf } from "./failure.js";
import { errorNotice, type Notice } from "./notice.js";
import {
  type Choice,
  type Choices,
  type Intent,
  type Preview,
  preview,
  type Request,
  send,
  WAYS_THROUGH,
} from "./preview.js";

export interface Confirmation extends Preview, Partial<Failure> {
  busy: boolean;
  /** The files changed after the last preview, so this is a new one. */
  renewed: boolean;
}

export interface Flow {
  confirmation: Cell<Confirmation | undefined>;
  begin(intent: Intent): Promise<void>;
  choose(choice: Choice, chosen: boolean): Promise<void>;
  /** Settles one of the confirmation's `conflicts`. Nothing is written yet. */
  resolve(resolution: Resolution): Promise<void>;
  /** Why the user undoes it, which the agent is told. */
  explain(reason: string): void;
  confirm(): Promise<void>;
  cancel(): void;
}

/** The confirmation to show next, or the notice that ends the flow. */
type Next = Confirmation | Notice;

const NO_WAY_THROUGH: Choices = Object.fromEntries(WAYS_THROUGH.map((way) => [way, false]));

const same = (one: unknown, other: unknown) => JSON.stringify(one) === JSON.stringify(other);

function doneNotice({ action }: Intent, { files, obstacles, notices = [], undo }: Outcome): Notice {
  const skipped = obstacles.filter(({ reason }) => reason !== "kept" && reason !== "leftovers");
  const marked = files.filter(({ markers }) => markers > 0).length;
  return {
    kind: "done",
    action,
    files: files.length,
    skipped: skipped.length,
    marked,
    beyondUndo: notices.length,
    undo: undo ?? undefined,
  };
}

export function createFlow(service: ReviewService, finish: (notice: Notice) => Promise<void>): Flow {
  const confirmation = createCell<Confirmation | undefined>(undefined);
  let starting = false;
  /** A write that got no answer. It may have been carried out all the same. */
  let unanswered: Preview | undefined;
  let reason: string | undefined;
  /** The files in which conflict markers were written. */
  const merged = new Set<string>();

  async function carriedOut(intent: Intent): Promise<Notice | undefined> {
    const outcome = same(unanswered?.intent, intent) ? unanswered?.outcome : undefined;
    const file = outcome?.files[0];
    if (!outcome || !file) return undefined;
    const [latest] = await service.history({ path: file.path, limit: 1 });
    unanswered = undefined;
    const author = intent.action === "redo" ? "redo" : "undo";
    return latest?.author === author && same(latest.after, file.after)
      ? doneNotice(intent, outcome)
      : undefined;
  }

  async function ask(request: Omit<Request, "otherSessions">): Promise<Next> {
    const next = await preview(service, request, merged);
    const { verdict, obstacles, notices = [] } = next.outcome;
    if (verdict === "stale") return { kind: "stale" };
    if (verdict === "nothing" && obstacles.length + notices.length + next.remedies.length === 0)
      return { kind: "nothing", action: request.intent.action };
    return { ...next, busy: false, renewed: false };
  }

  async function write(confirmed: Confirmation): Promise<Next> {
    const { intent, choices } = confirmed;
    let outcome: Outcome;
    try {
      outcome = await send(service, confirmed, { expect: confirmed.outcome.digest, reason });
    } catch (cause) {
      unanswered = confirmed;
      const done = await carriedOut(intent).catch(() => undefined);
      if (done) return done;
      throw cause;
    }
    if (outcome.verdict === "done") {
      for (const { path, markers } of outcome.files) if (markers > 0) merged.add(path);
      return doneNotice(intent, outcome);
    }
    // Leave to overwrite one set of later changes is no leave to overwrite another.
    const afresh = await ask({ intent, choices: { ...choices, ...NO_WAY_THROUGH }, resolutions: [] });
    if ("kind" in afresh) return afresh;
    const unchanged = new Set(afresh.conflicts.flatMap(({ text }) => text?.id ?? []));
    const resolutions = confirmed.resolutions.filter(({ conflict }) => unchanged.has(conflict.id));
    const next = resolutions.length > 0 ? await ask({ ...afresh, resolutions }) : afresh;
    return "kind" in next ? next : { ...next, renewed: true };
  }

  async function start(intent: Intent): Promise<Next> {
    const first = (await carriedOut(intent)) ?? (await ask({ intent, choices: {}, resolutions: [] }));
    if ("kind" in first) return first;
    const { verdict, obstacles, running } = first.outcome;
    // A hunk on screen is its own preview.
    const isHunk = intent.action === "undo" && !!intent.target.hunk;
    if (isHunk && verdict === "done" && obstacles.length + running.length === 0) return write(first);
    // Where sparing what was kept would defeat the request, it is taken, and the dialog says so.
    const takesKept =
      first.remedies.includes("kept") && (intent.action === "restore" || verdict === "nothing");
    return takesKept ? ask({ ...first, choices: { kept: true } }) : first;
  }

  function show(next: Next): void {
    // The notice comes first, for whoever waits for the dialog to close.
    if ("kind" in next) void finish(next);
    confirmation.set("kind" in next ? undefined : next);
  }

  async function advance(step: (current: Confirmation) => Promise<Next>, change?: Partial<Confirmation>) {
    const current = confirmation.get();
    if (!current || current.busy) return;
    const waiting = { ...current, ...change, busy: true };
    confirmation.set(waiting);
    const isWanted = () => confirmation.get() === waiting;
    try {
      const next = await step(waiting);
      if (isWanted()) show(next);
      else if ("kind" in next && next.kind === "done") await finish(next);
    } catch (cause) {
      if (isWanted()) confirmation.set({ ...current, ...failureOf(cause) });
      else await finish(errorNotice(cause));
    }
  }

  return {
    confirmation,
    async begin(intent) {
      if (starting || confirmation.get()) return;
      starting = true;
      reason = undefined;
      show(await start(intent).catch(errorNotice));
      starting = false;
    },
    choose(choice, chosen) {
      const rivals = choice in NO_WAY_THROUGH ? NO_WAY_THROUGH : {};
      return advance(ask, { choices: { ...confirmation.get()?.choices, ...rivals, [choice]: chosen } });
    },
    resolve(resolution) {
      const others = confirmation
        .get()
        ?.resolutions.filter((it) => it.conflict.id !== resolution.conflict.id);
      return advance(ask, { resolutions: [...(others ?? []), resolution] });
    },
    explain(text) {
      reason = text.trim() || undefined;
    },
    async confirm() {
      if (confirmation.get()?.outcome.verdict !== "done") return;
      await advance(async (current) => (await carriedOut(current.intent)) ?? write(current));
    },
    cancel: () => confirmation.set(undefined),
  };
}
