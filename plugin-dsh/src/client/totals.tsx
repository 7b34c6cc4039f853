/** A session's +A −R, in its header and in the list of sessions. */
import { useEffect, useState } from "react";
import type { Counts, Scope } from "turnback/protocol";
import { formatCounts, useCell, useChanges, useStrings } from "turnback/view";
import { SESSION_ROW_SLOTS } from "../releases.js";
import type { Plugin } from "./plugin.js";
import type { Review } from "./reviews.js";
import { fill, type SessionProps } from "./services.js";
import { WORDS } from "./strings.js";

const ROW_REFRESH_MS = 5000;

function LineCounts({ counts }: { counts?: Counts | null }) {
  if (!counts || counts.added + counts.removed === 0) return null;
  const { added, removed } = formatCounts(counts);
  return (
    <span className="turnback-counts">
      <ins>{added}</ins> <del>{removed}</del>
    </span>
  );
}

function TotalsButton({ store, sessionAt, hint }: Review & { hint: string }) {
  const scope: Scope = { kind: "session", session: sessionAt() };
  const set = useChanges(store, scope).value;
  const t = useStrings(store);
  if (!set?.files) return null;
  return (
    <button type="button" className="turnback-totals" title={hint} onClick={() => store.open({ scope })}>
      {t.files(set.files)} <LineCounts counts={set} />
    </button>
  );
}

export function addTotals({ ctx, ask, reviews, appearance }: Plugin): void {
  function InHeader({ sessionId }: SessionProps) {
    const { review, remote, error } = useCell(reviews(sessionId));
    const words = WORDS[useCell(appearance).locale];
    if (review) return <TotalsButton {...review} hint={words.totalsHint} />;
    if (!remote && error === undefined) return null;
    return (
      <span className="turnback-off" title={error ?? words.remote}>
        {words.unavailable}
      </span>
    );
  }

  /** Rows ask now and then: each following its workspace would take a connection apiece. */
  function InRow({ sessionId: session }: SessionProps) {
    const [counts, setCounts] = useState<Counts | null>();
    useEffect(() => {
      const load = () =>
        document.hidden ||
        ask({ session, method: "totals" }).then(
          (it) => setCounts(it as Counts | null),
          () => setCounts(null),
        );
      const timer = setInterval(load, ROW_REFRESH_MS);
      void load();
      return () => clearInterval(timer);
    }, [session]);
    return <LineCounts counts={counts} />;
  }

  fill(ctx, "conversation.session.header.utilities", { id: "turnback", order: -1 }, InHeader);
  for (const slot of SESSION_ROW_SLOTS) fill(ctx, slot, { id: "turnback" }, InRow);
}
