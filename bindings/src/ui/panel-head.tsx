import { Check, ChevronDown, Undo2 } from "lucide-react";
import type { ReactNode } from "react";
import type { Scope } from "../protocol.js";
import { changeControls, type Review, scopeTitle, useRelatedScopes } from "../view.js";
import { CommentsButton } from "./comments-button.js";
import { CommitButton } from "./commit-dialog.js";
import { useUi } from "./context.js";
import { Button, LineCounts } from "./controls.js";

export interface HeadProps {
  /** Stands where the choice of scope would, in a panel that has only one. */
  title?: string;
  /** The session that "Whole session" and "All pending" mean. */
  session?: string;
  /** The scopes to choose from, in place of those related to the present one. */
  scopes?: Scope[];
  leading?: ReactNode;
  trailing?: ReactNode;
}

export function PanelHead({
  scope,
  review,
  title,
  session,
  scopes: given,
  leading,
  trailing,
}: HeadProps & { scope: Scope; review: Review }) {
  const { store, t } = useUi();
  const set = review.set?.partial ? undefined : review.set;
  const { totals } = review;
  const related = useRelatedScopes(store, scope, session);
  const scopes = given ?? related;
  const offers = (set?.changes ?? []).filter(({ author }) => author !== "outside").map(changeControls);
  // "All" would reach files that the filter hides.
  const actionable = !store.readOnly && review.filter.trim() === "";
  return (
    <div className="panel-head">
      {leading}
      {title ? (
        <h2 className="clipped">{title}</h2>
      ) : (
        <span className="choice">
          <select
            aria-label={t.scopeLabel}
            value={scopes.findIndex((option) => JSON.stringify(option) === JSON.stringify(scope))}
            onChange={(event) => store.open({ scope: scopes[Number(event.target.value)] ?? scope })}
          >
            {scopes.map((option, index) => (
              <option key={JSON.stringify(option)} value={index}>
                {scopeTitle(option, t)}
              </option>
            ))}
          </select>
          <ChevronDown className="arrow" aria-hidden />
        </span>
      )}
      <span className="summary">
        {set && totals.files > 0 && <span className="muted">{t.files(totals.files)}</span>}
        {set && totals.undone > 0 && <span className="muted">{t.undoneFiles(totals.undone)}</span>}
        {set && <LineCounts counts={totals} />}
      </span>
      <span className="actions">
        <CommentsButton />
        {actionable && store.offers("commit") && <CommitButton scope={scope} />}
        {actionable && offers.some(({ keep }) => keep) && (
          <Button icon={Check} title={t.keepAll} look="primary" onClick={() => store.keep({ scope })}>
            {t.keepAll}
          </Button>
        )}
        {actionable && offers.some(({ undo }) => undo) && (
          <Button icon={Undo2} title={t.undoAll} onClick={() => store.undo({ scope })}>
            {t.undoAll}
          </Button>
        )}
        {trailing}
      </span>
    </div>
  );
}
