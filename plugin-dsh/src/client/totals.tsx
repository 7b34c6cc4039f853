/** A session's +A −R, in its header, at the foot of the sidebar and in the list of sessions. */
import { FileDiff } from "lucide-react";
import { useEffect, useState } from "react";
import type { Counts, Scope } from "turnback/protocol";
import { formatCounts, totalsOf, useCell, useChanges, useStrings } from "turnback/view";
import { SESSION_ROW_SLOTS } from "../releases.js";
import { type Plugin, withReview } from "./plugin.js";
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

/** With `wide`, it is the sidebar's, which shrinks to a rail of icons. */
function TotalsButton({ store, sessionAt, wide }: Review & { wide?: boolean }) {
  const scope: Scope = { kind: "session", session: sessionAt() };
  const set = useChanges(store, scope).value;
  const t = useStrings(store);
  const { totalsHint } = WORDS[useCell(store.settings).locale];
  if (!set?.files) return null;
  const inSidebar = wide !== undefined;
  return (
    <button
      type="button"
      className={inSidebar ? "turnback-action" : "turnback-totals"}
      title={totalsHint}
      onClick={() => store.open({ scope })}
    >
      {inSidebar && <FileDiff size={16} />}
      {wide !== false && (
        <span>
          {inSidebar ? t.changes : t.files(set.files)} <LineCounts counts={totalsOf(set, scope)} />
        </span>
      )}
    </button>
  );
}

interface SidebarProps {
  wide: boolean;
  useSessions(select: (sessions: { current?: string }) => string | undefined): string | undefined;
}

export function addTotals(plugin: Plugin): void {
  const { ctx, ask, reviews, appearance } = plugin;
  const SessionButton = withReview<{ wide: boolean }>(plugin, TotalsButton);

  function InSidebar({ wide, useSessions }: SidebarProps) {
    const sessionId = useSessions(({ current }) => current);
    return sessionId ? <SessionButton {...{ sessionId, wide }} /> : null;
  }

  function InHeader({ sessionId }: SessionProps) {
    const { review, remote, error } = useCell(reviews(sessionId));
    const words = WORDS[useCell(appearance).locale];
    if (review) return <TotalsButton {...review} />;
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
  fill(ctx, "sidebar.footer.action", { id: "turnback" }, InSidebar);
  for (const slot of SESSION_ROW_SLOTS) fill(ctx, slot, { id: "turnback" }, InRow);
}
