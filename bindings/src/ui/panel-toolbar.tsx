import {
  Check,
  ChevronDown,
  ChevronUp,
  Columns2,
  Keyboard,
  PanelLeft,
  Rows2,
  Undo2,
  UnfoldVertical,
} from "lucide-react";
import type { CSSProperties, ReactNode } from "react";
import type { Scope } from "../protocol.js";
import { controlsOf, type Review, scopeTitle, useCell, useRelatedScopes } from "../view.js";
import { useUi } from "./context.js";
import { Button, IconButton, LineCounts } from "./controls.js";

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
  const related = useRelatedScopes(store, scope, session);
  const scopes = given ?? related;
  const offers = (set?.changes ?? []).filter(({ author }) => author !== "outside").map(controlsOf);
  // "All" would reach files that the filter hides.
  const actionable = !store.readOnly && review.filter.trim() === "";
  return (
    <div className="panel-head">
      {leading}
      {title ? (
        <h2 className="clipped">{title}</h2>
      ) : (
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
      )}
      <span className="summary">
        {set && set.files > 0 && <span className="muted">{t.files(set.files)}</span>}
        {set && <LineCounts counts={set} />}
      </span>
      <span className="actions">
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

interface ToolbarProps {
  review: Review;
  stop: number;
  stops: number;
  treeShown: boolean;
  expandAll: boolean;
  step(by: number): void;
  toggleTree(): void;
  toggleExpandAll(): void;
  showShortcuts(): void;
}

export function PanelToolbar({ review, stop, stops, treeShown, expandAll, ...on }: ToolbarProps) {
  const { store, t } = useUi();
  const { layout } = useCell(store.settings);
  const isWhole = !review.set?.partial;
  const total = review.set?.changes.length ?? 0;
  return (
    <div className="toolbar">
      <IconButton icon={PanelLeft} label={t.fileTree} aria-pressed={treeShown} onClick={on.toggleTree} />
      {isWhole && (
        <span className="progress muted" style={{ "--done": review.reviewed / total } as CSSProperties}>
          {t.reviewedCount(review.reviewed, total)}
        </span>
      )}
      <span className="stepper">
        <span className="muted">{isWhole ? t.position(Math.min(stop + 1, stops), stops) : t.loading}</span>
        <IconButton icon={ChevronUp} label={t.previous} onClick={() => on.step(-1)} />
        <IconButton icon={ChevronDown} label={t.next} onClick={() => on.step(1)} />
      </span>
      <span className="segments">
        {(["unified", "split"] as const).map((choice) => (
          <IconButton
            key={choice}
            icon={choice === "split" ? Columns2 : Rows2}
            label={t.layout[choice]}
            aria-pressed={layout === choice}
            onClick={() => store.configure({ layout: choice })}
          />
        ))}
      </span>
      {store.offers("folds") && (
        <IconButton
          icon={UnfoldVertical}
          label={t.expandAll}
          aria-pressed={expandAll}
          onClick={on.toggleExpandAll}
        />
      )}
      <IconButton icon={Keyboard} className="wide-only" label={t.shortcuts} onClick={on.showShortcuts} />
    </div>
  );
}
