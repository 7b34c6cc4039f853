import { Inbox, Search } from "lucide-react";
import { Fragment, memo, type ReactNode, useDeferredValue, useState } from "react";
import type { TurnSummary } from "../protocol.js";
import { Call } from "../ui/call-diff.js";
import { Checkpoint } from "../ui/checkpoint-row.js";
import { useUi } from "../ui/context.js";
import { Button, Chevron, Problem } from "../ui/controls.js";
import { Time } from "../ui/time.js";
import { Card } from "../ui/turn-card.js";
import { hasChanges, shortSession, useChanges, useLatest, useQuery, useStatus, useTurns } from "../view.js";
import { usePageStrings } from "./strings.js";

const PAGE = 20;

/** Newest first, so each turn's checkpoint lies below it. */
export function Timeline({ selected, note }: { selected?: number | "pending"; note?: ReactNode }) {
  const { store, t } = useUi();
  const p = usePageStrings();
  const [limit, setLimit] = useState(PAGE);
  const [typed, setTyped] = useState("");
  const search = useDeferredValue(typed.trim()) || undefined;
  const { value, ...failure } = useTurns(store, { limit, search });
  const turns = useLatest(value);
  const status = useStatus(store);
  const dropped = status.value?.droppedThrough;
  return (
    <nav className="timeline" aria-label={p.turns}>
      {note}
      <Problem of={status.error === undefined ? failure : status} />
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
      {store.offers("search") && (
        <label className="filter">
          <Search aria-hidden />
          <input
            type="search"
            aria-label={p.search}
            placeholder={p.search}
            value={typed}
            onChange={(event) => setTyped(event.target.value)}
          />
        </label>
      )}
      {turns?.length === 0 && <p className="note">{search ? p.noMatches : p.noTurns}</p>}
      <ol>
        {turns?.toReversed().map((turn, index, shown) => (
          <Fragment key={turn.turn}>
            {turn.session !== shown[index - 1]?.session && <SessionHeading turn={turn} />}
            <Entry turn={turn} selected={turn.turn === selected} />
          </Fragment>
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

/** Stands above each run of one session's turns. */
function SessionHeading({ turn: { session, agent } }: { turn: TurnSummary }) {
  const { store, t } = useUi();
  const p = usePageStrings();
  const name = p.session(agent, shortSession(session));
  return (
    <li className="session" title={session}>
      {store.readOnly ? (
        <span className="clipped">{name}</span>
      ) : (
        <button
          type="button"
          className="clipped"
          aria-description={t.scope.session}
          onClick={() => store.open({ scope: { kind: "session", session } })}
        >
          {name}
        </button>
      )}
    </li>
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
      {calls?.map(({ key, tool, command }) => (
        <CallEntry key={key} session={session} call={key} tool={command ?? tool} />
      ))}
    </div>
  );
}

function CallEntry({ session, call, tool }: { session: string; call: string; tool: string }) {
  const scope = { kind: "call", session, key: call } as const;
  const set = useChanges(useUi().store, scope).value;
  return set?.changes.length ? <Call scope={scope} set={set} label={tool} /> : null;
}
