import { CircleCheck } from "lucide-react";
import { useMemo } from "react";
import { type Location, useCell, useReview, useStatus } from "../view.js";
import { Changes } from "./changes.js";
import { DraftContext, DraftForm, useDraft } from "./comment-draft.js";
import { useUi } from "./context.js";
import { Problem } from "./controls.js";
import { useFocusOnOpen } from "./focus.js";
import { type HeadProps, PanelHead } from "./panel-head.js";

export interface PanelProps extends HeadProps {
  /** By default what `store.open` last asked for, or else all that is pending. */
  location?: Location;
  /** Take the focus at once. Otherwise the panel takes it only when `store.open` is called. */
  autoFocus?: boolean;
}

export function Panel({ location: given, autoFocus, ...head }: PanelProps) {
  const { store, t } = useUi();
  const opened = useCell(store.location);
  const pending = useMemo(
    (): Location => ({ scope: { kind: "pending", session: head.session } }),
    [head.session],
  );
  const location = given ?? opened ?? pending;
  const review = useReview(store, location.scope, location.path);
  const status = useStatus(store);
  const { set } = review;
  const isWhole = set && !set.partial;
  // Whatever a host's transport throws, a status that does not come means no connection.
  const problem =
    status.error === undefined
      ? review
      : { ...status, errorKind: status.errorKind ?? ("unreachable" as const) };

  const draft = useDraft();
  const ref = useFocusOnOpen(!given && (opened ?? autoFocus));

  return (
    <div ref={ref} className="panel" tabIndex={-1}>
      <PanelHead scope={location.scope} review={review} {...head} />
      <Problem of={problem} />
      {set?.changes.length ? (
        <DraftContext.Provider value={draft}>
          <Changes key={JSON.stringify(location.scope)} {...{ location, review }} />
        </DraftContext.Provider>
      ) : (
        <div className="empty">
          {isWhole && <CircleCheck aria-hidden />}
          {isWhole
            ? location.scope.kind === "pending"
              ? t.nothingPending
              : t.noChanges
            : problem.error === undefined && t.loading}
        </div>
      )}
      {draft && <DraftForm draft={draft} />}
    </div>
  );
}
