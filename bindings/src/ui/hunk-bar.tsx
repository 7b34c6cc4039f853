import { ArrowDownFromLine, ArrowUpFromLine, UnfoldVertical } from "lucide-react";
import type { Span } from "../protocol.js";
import {
  changeControls,
  type DiffActions,
  decide,
  FOLD_STEP,
  foldPart,
  hunkRange,
  type Section,
  statusBadges,
} from "../view.js";
import { useUi } from "./context.js";
import { Badges, Decisions, IconButton } from "./controls.js";

interface HunkBarProps {
  section: Section;
  actions: DiffActions;
  row: number;
  fold?: Span;
  hunk?: number;
  outdated: boolean;
}

/** A fold, the head of a hunk, or both. */
export function HunkBar({ row, fold, hunk, section, actions, outdated }: HunkBarProps) {
  const { store, t } = useUi();
  const { file } = section;
  const { change } = file;
  const view = hunk ? change?.hunks[hunk - 1] : undefined;
  // The file's own buttons serve its only hunk.
  const separate = change && hunk && view && change.hunks.length > 1;
  const show = (part: "top" | "bottom" | "all") => () => fold && actions.expand(file, foldPart(fold, part));
  if (!fold && !separate) return null;
  return (
    <div className="bar" data-row={row} tabIndex={-1}>
      <span className="steps" data-repeats="">
        {fold && fold.count > FOLD_STEP && fold.start > 0 && (
          <IconButton icon={ArrowDownFromLine} label={t.expandTop(FOLD_STEP)} onClick={show("top")} />
        )}
        {fold && fold.count > FOLD_STEP && row < section.rows - 1 && (
          <IconButton icon={ArrowUpFromLine} label={t.expandBottom(FOLD_STEP)} onClick={show("bottom")} />
        )}
      </span>
      {fold && (
        <button type="button" className="fold" onClick={show("all")}>
          <UnfoldVertical aria-hidden />
          {t.unchangedLines(fold.count)}
        </button>
      )}
      <span className="range">{view && hunkRange(view)}</span>
      {separate && view.status !== change.status && <Badges badges={statusBadges(view.status, t)} />}
      {separate && !outdated && (
        <Decisions
          look="quiet"
          offer={{ ...changeControls({ ...change, status: view.status }), redo: false }}
          act={decide(store, change, hunk)}
          subject={`${t.hunk(hunk)}, ${change.path}`}
        />
      )}
    </div>
  );
}
