import { Inbox } from "lucide-react";
import { memo, type ReactNode, useState } from "react";
import type { TurnSummary } from "../protocol.js";
import { Call } from "../ui/call-diff.js";
import { Checkpoint } from "../ui/checkpoint-row.js";
import { useUi } from "../ui/context.js";
import { Button, Chevron, Warning } from "../ui/controls.js";
import { Time } from "../ui/time.js";
import { Card } from "../ui/turn-card.js";
import { hasChanges, useChanges, useLatest, useQuery, useStatus, useTurns } from "../view.js";
import { usePageStrings } from "./strings.js";

const PAGE = 20;

/** Newest first, so each turn's checkpoint lies below it. */
export function Timeline({ selected, note }: { selected?: number | "pending"; note?: ReactNode }) {
  const { store, t } = useUi();
  const p = usePageStrings();
  const [limit, setLimit] = useState(PAGE);
  const { value, error } = useTurns(store, { limit });
  const turns = useLatest(value);
  const status = useStatus(store);
  const dropped = status.value?.droppedThrough;
  const problem = status.error ?? error;
  return (
    <nav className="timeline" aria-label={p.turns}>
      {note}
      {problem !== undefined && <Warning>{problem}</Warning>}
      {!store.readOnly && (
        <button
          type="button"
          className="list-row pending"
          aria-current={selected === "pending"}
          onClick={() => store.open({ scope: { kind: "pending" } })}
        >
          <Inbox aria-hidden />
          <strong>{t.scope.pending}</strong>
        </button>
      )}
      {turns?.length === 0 && <p className="note">{p.noTurns}</p>}
      <ol>
        {turns?.toReversed().map((turn) => (
          <Entry key={turn.turn} turn={turn} selected={turn.turn === selected} />
        ))}
      </ol>
      {turns?.length === limit ? (
        <Button onClick={() => setLimit(limit + PAGE)}>{p.older}</Button>
      ) : (
        !!dropped && <p className="note">{p.dropped(dropped)}</p>
      )}
    </nav>
  );
}

const Entry = memo(function Entry({ turn, selected }: { turn: TurnSummary; selected: boolean }) {
  const { store, t } = useUi();
  const p = usePageStrings();
  const [showCalls, setShowCalls] = useState(false);
  return (
    <li className="entry">
      <button
        type="button"
        className="prompt"
        aria-current={selected}
        onClick={() => store.open({ scope: { kind: "turn", turn: turn.turn } })}
      >
        <span className="byline">
          <strong>{t.turn(turn.turn)}</strong>
          <span className="muted clipped" title={turn.session}>
            {turn.agent}
          </span>
          <Time at={turn.startedAt} />
        </span>
        <span className="words">{turn.prompt.slice(0, 1000) || p.noPrompt}</span>
      </button>
      {hasChanges(turn) && <Card turn={turn} />}
      {turn.files.length > 0 && store.offers("calls") && (
        <button
          type="button"
          className="title muted"
          aria-expanded={showCalls}
          onClick={() => setShowCalls(!showCalls)}
        >
          <Chevron open={showCalls} />
          {p.calls}
        </button>
      )}
      {showCalls && <Calls turn={turn} />}
      <Checkpoint turn={turn.source ? undefined : turn.turn} />
    </li>
  );
});

function Calls({ turn: { turn, session } }: { turn: TurnSummary }) {
  const { store } = useUi();
  const calls = useQuery(store, "live", ["calls", turn], () => store.service.calls({ turn })).value;
  return (
    <div className="calls">
      {calls?.map(({ key, tool }) => (
        <CallEntry key={key} session={session} call={key} tool={tool} />
      ))}
    </div>
  );
}

function CallEntry({ session, call, tool }: { session: string; call: string; tool: string }) {
  const scope = { kind: "call", session, key: call } as const;
  const set = useChanges(useUi().store, scope).value;
  return set?.changes.length ? <Call scope={scope} set={set} label={tool} /> : null;
}
