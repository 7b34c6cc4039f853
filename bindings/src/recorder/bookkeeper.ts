import type { Call, Cause, Context, Ending, Entries, Gap, HostEvent, Seen } from "../../generated/engine.js";
import { readTail } from "../disk/read-tail.js";
import { engine } from "../engine/engine.js";
import type { Site } from "./site.js";

const TRANSCRIPT_TAIL_BYTES = 1 << 20;
const QUICK_CALL_MS = 1000;

export interface Look {
  seen: Seen[];
  unknown?: string[];
  gap?: Gap;
}

/** Hands the core what it needs of the record to judge a look, and stores its answer. */
export class Bookkeeper {
  constructor(private readonly site: Site) {}

  context(event: HostEvent | undefined, now: number): Context {
    const { ledger } = this.site.store;
    const key = event && "call" in event.action ? event.action.call.key : undefined;
    return {
      keyed: event?.turn ? ledger.turnByKey(event.session, event.turn) : undefined,
      latest: event && ledger.latestTurn(event.session),
      call: event && key !== undefined ? ledger.call(event.session, key) : undefined,
      live: ledger.liveCalls(now),
      running: ledger.running(now),
      nextTurn: ledger.next("turns"),
      nextCall: ledger.next("calls"),
    };
  }

  /** When these calls really ended, where their agents' logs say. */
  endings(calls: Call[]): Ending[] {
    return calls.flatMap(({ id, key, transcript }) => {
      const tail = transcript ? readTail(transcript, 0, TRANSCRIPT_TAIL_BYTES) : undefined;
      return (tail && engine().callEnding(tail, id, key)) ?? [];
    });
  }

  judge(cause: Cause, context: Context, { seen, unknown = [], gap }: Look, now: number): Entries {
    const { git, store } = this.site;
    const action = cause.event?.action;
    const head = action && "call" in action && action.call.reach === "anywhere" ? git.head() : undefined;
    const { call } = context;
    // A call that is ending needs its log only if it may have waited for permission, and does not say.
    const isInDoubt = ({ id, startedAt }: Call): boolean =>
      id !== call?.id ||
      (action?.kind === "callEnd" && action.duration === undefined && now - startedAt > QUICK_CALL_MS);
    const provisional = call ? store.ledger.edits("call = ?", call.id) : [];
    const mayHaveLapsed = call && (call.phase === "lapsed" || now - call.startedAt > QUICK_CALL_MS);
    const findings = {
      seen,
      unknown,
      gap,
      head,
      reflog: call?.head && call.head.offset !== head?.offset ? git.reflogSince(call.head.offset) : "",
      endings: seen.length + provisional.length ? this.endings(context.live.filter(isInDoubt)) : [],
      recent: seen.some(({ missed }) => missed) ? store.ledger.recentCalls() : [],
      provisional,
      meanwhile: mayHaveLapsed ? store.ledger.editsBeside(call) : [],
    };
    return engine().record(cause, context, findings, now, store.versions);
  }

  save(entries: Entries, event: HostEvent | undefined, now: number): void {
    const { ledger } = this.site.store;
    for (const turn of entries.turns) ledger.saveTurn(turn);
    for (const call of entries.calls) ledger.saveCall(call);
    ledger.saveEdits(entries.edits);
    if (!event || !entries.turn) return;
    ledger.noteActivity(entries.turn, now);
    if (event.turn) ledger.nameTurn(entries.turn, event.session, event.turn);
  }

  /** Records changes that no event led to. */
  file(seen: Seen[], cause: Cause = {}): void {
    if (!seen.length && !cause.settle) return;
    const now = Date.now();
    this.save(this.judge(cause, this.context(undefined, now), { seen }, now), undefined, now);
  }
}
