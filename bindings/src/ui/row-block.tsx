import { Fragment, type MouseEvent, memo, useContext, useLayoutEffect } from "react";
import { type DiffActions, type Section, useBlock, useCommentsOn, type ViewRow, versionOn } from "../view.js";
import { CommentView } from "./comment.js";
import { DraftContext } from "./comment-draft.js";
import { useUi } from "./context.js";
import { SplitRow, UnifiedRow } from "./diff-line.js";
import { HunkBar } from "./hunk-bar.js";

export const ROW_HEIGHT = 20;
const SIDES = ["after", "before"] as const;

const classes = (...names: (string | false | undefined)[]) => names.filter(Boolean).join(" ");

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

  const { change, path } = section.file;
  const draft = useContext(DraftContext);
  const commentsAt = useCommentsOn(store, draft && change);

  if (error !== undefined) return <p className="note">{t.failed(error, errorKind)}</p>;
  if (!rows) return <div className="awaited" style={{ height: count * ROW_HEIGHT }} />;

  /** A press on a line's number starts a comment there. Shift, or a drag, extends it. */
  function chooseLine({ target, type, buttons, shiftKey }: MouseEvent): void {
    const cell = (target as Element).closest(".number");
    const at = cell?.parentElement?.dataset.row;
    const row = buttons === 1 && !outdated && rows?.find((it) => String(it.row) === at);
    if (!row || row.kind === "bar" || !change || (type === "mouseover" && !draft?.place)) return;
    const isLeft = layout === "split" && row.kind === "changed" && !cell?.previousElementSibling;
    const side = row.before && (isLeft || !row.after) ? "before" : "after";
    const [version, number] = [versionOn(change, side), row[side]?.number];
    const isDrag = type === "mouseover";
    if (!version || !number || (isDrag && version !== draft?.place?.version)) return;
    draft?.choose({ path, version, number }, shiftKey || isDrag);
  }

  function isChosen(row: Exclude<ViewRow, { kind: "bar" }>): boolean {
    const place = draft?.place;
    const side =
      change && place?.path === path && SIDES.find((it) => versionOn(change, it) === place.version);
    const offset = side ? (row[side]?.number ?? 0) - 1 - place.lines.start : -1;
    return !!place && offset >= 0 && offset < place.lines.count;
  }

  const takesComments = draft && change?.content === "text";
  const Row = layout === "split" ? SplitRow : UnifiedRow;
  return (
    // biome-ignore lint/a11y: the panel's `c` key does the same
    <div
      className={classes(layout, change?.content === "link" && "link", takesComments && "commentable")}
      onMouseDown={(event) => {
        // It would start a selection, and take the focus from the comment.
        if (takesComments && (event.target as Element).closest(".number")) event.preventDefault();
        chooseLine(event);
      }}
      onMouseOver={chooseLine}
    >
      {rows.map((row) => {
        if (row.kind === "bar") return <HunkBar key={row.row} {...row} {...{ section, actions, outdated }} />;
        const className = classes(
          "line",
          change?.hunks[(row.inHunk ?? 0) - 1]?.status === "undone" && "taken-back",
          row.kind === "changed" && row.inHunk === currentHunk && "current",
          isChosen(row) && "chosen",
        );
        return (
          <Fragment key={row.row}>
            <Row row={row} className={className} />
            {commentsAt(row.before?.number, row.after?.number).map((comment) => (
              <CommentView key={comment.id} comment={comment} />
            ))}
          </Fragment>
        );
      })}
    </div>
  );
});
