import { ArrowDownFromLine, ArrowUpFromLine, UnfoldVertical } from "lucide-react";
import { memo, useLayoutEffect } from "react";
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
  useBlock,
  type ViewLine,
  type ViewRow,
} from "../view.js";
import { useUi } from "./context.js";
import { Badges, Decisions, IconButton } from "./controls.js";

export const ROW_HEIGHT = 20;

interface RowBlockProps {
  section: Section;
  start: number;
  count: number;
  /** The hunk that the keys act on, counted from 1. */
  currentHunk?: number;
  actions: DiffActions;
}

export const RowBlock = memo(function RowBlock({
  section,
  start,
  count,
  currentHunk,
  actions,
}: RowBlockProps) {
  const { store, t } = useUi();
  const { rows, layout, shape, outdated, error, errorKind } = useBlock(store, section.source, start);
  useLayoutEffect(() => {
    if (shape) actions.learn(section, shape);
  }, [shape, section, actions]);

  if (error !== undefined) return <p className="note">{t.failed(error, errorKind)}</p>;
  if (!rows) return <div className="awaited" style={{ height: count * ROW_HEIGHT }} />;
  return (
    <div className={section.file.change?.content === "link" ? `${layout} link` : layout}>
      {rows.map((row) => {
        if (row.kind === "bar") return <Bar key={row.row} {...row} {...{ section, actions, outdated }} />;
        const Row = layout === "split" ? SplitRow : UnifiedRow;
        const undone = section.file.change?.hunks[(row.inHunk ?? 0) - 1]?.status === "undone";
        const current = row.kind === "changed" && row.inHunk === currentHunk;
        const className = `line${undone ? " taken-back" : ""}${current ? " current" : ""}`;
        return <Row key={row.row} row={row} className={className} />;
      })}
    </div>
  );
});

interface LineProps {
  row: Exclude<ViewRow, { kind: "bar" }>;
  className: string;
}

const UnifiedRow = memo(function UnifiedRow({ row: { row, kind, before, after }, className }: LineProps) {
  const tone = kind === "same" ? kind : after ? "ins" : "del";
  return (
    <div className={className} data-row={row}>
      <span className={`number ${tone}`} data-number={before?.number} />
      <span className={`number ${tone}`} data-number={after?.number} />
      <Code line={after ?? before} tone={tone} />
    </div>
  );
});

const SplitRow = memo(function SplitRow({ row: { row, kind, before, after }, className }: LineProps) {
  const left = kind === "same" ? kind : before ? "del" : "gap";
  const right = kind === "same" ? kind : after ? "ins" : "gap";
  return (
    <div className={className} data-row={row}>
      <span className={`number ${left}`} data-number={before?.number} />
      <Code line={before} tone={left} side="before" />
      <span className={`number ${right}`} data-number={after?.number} />
      <Code line={after} tone={right} side="after" />
    </div>
  );
});

function Code({
  line,
  tone,
  side,
}: {
  line?: ViewLine;
  tone: "ins" | "del" | "same" | "gap";
  side?: string;
}) {
  const { t } = useUi();
  // `ins` and `del` tell a screen reader what the colour tells the eye.
  const Tag = tone === "ins" || tone === "del" ? tone : "span";
  return (
    <Tag className={`code ${tone}`} data-side={side}>
      {line?.tokens.map(({ text, kind, changed }, index) =>
        kind === "plain" && !changed ? (
          text
        ) : (
          // biome-ignore lint/suspicious/noArrayIndexKey: tokens have no identity but their place
          <span key={index} className={changed ? `t-${kind} word` : `t-${kind}`}>
            {text}
          </span>
        ),
      )}
      {!!line?.cut && <span className="mark">… {t.cut(line.cut)}</span>}
      {line?.ending && <span className="mark">{t.ending[line.ending]}</span>}
    </Tag>
  );
}

interface BarProps extends Pick<RowBlockProps, "section" | "actions"> {
  row: number;
  fold?: Span;
  hunk?: number;
  outdated: boolean;
}

function Bar({ row, fold, hunk, section, actions, outdated }: BarProps) {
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
