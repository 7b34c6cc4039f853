import { Copy, FoldVertical, History, SquareArrowOutUpRight, UnfoldVertical } from "lucide-react";
import { memo } from "react";
import type { Change } from "../protocol.js";
import {
  badgesOf,
  changeControls,
  type DiffActions,
  decide,
  hasFolds,
  reveal,
  type Section,
} from "../view.js";
import { copyText } from "./clipboard.js";
import { useUi } from "./context.js";
import { Badges, Chevron, Decisions, IconButton, LineCounts, PathLabel } from "./controls.js";

/** What only the panel can do for a file. */
export interface FileTools {
  markReviewed(change: Change, reviewed: boolean): void;
  showHistory?(path: string): void;
}

interface FileHeaderProps {
  section: Section;
  change: Change;
  actions: DiffActions;
  tools?: FileTools;
}

export const FileHeader = memo(function FileHeader({ section, change, actions, tools }: FileHeaderProps) {
  const { store, t } = useUi();
  const { file, collapsed, source } = section;
  const { path } = change;
  const { openFile } = store.host;
  const copyPath = () => copyText(store, path, { kind: "copied" });
  return (
    <>
      <button
        type="button"
        className="title"
        aria-expanded={!collapsed}
        onClick={() => actions.setCollapsed(file, !collapsed)}
      >
        <Chevron open={!collapsed} />
        <PathLabel path={path} from={change.from} />
        <Badges badges={badgesOf(change, t)} />
        <LineCounts counts={change} />
      </button>
      <span className="tools">
        <IconButton icon={Copy} label={t.copyPath} onClick={copyPath} />
        {hasFolds(change) && store.offers("folds") && (
          <IconButton
            icon={source.expandAll ? FoldVertical : UnfoldVertical}
            label={t.expandAll}
            aria-pressed={source.expandAll}
            onClick={() => actions.setExpandAll(file, !source.expandAll)}
          />
        )}
        {tools?.showHistory && (
          <IconButton icon={History} label={t.history} onClick={() => tools.showHistory?.(path)} />
        )}
        {openFile && change.kind !== "deleted" && (
          <IconButton
            icon={SquareArrowOutUpRight}
            label={t.openFile}
            onClick={() => openFile(path, (change.hunks[0]?.after.start ?? 0) + 1)}
          />
        )}
      </span>
      <span className="actions">
        <Decisions offer={changeControls(change)} act={decide(store, change)} subject={path} />
        {tools && (
          <label className="button outlined reviewed" title={t.markReviewed}>
            <input
              type="checkbox"
              aria-label={`${t.reviewed}: ${reveal(path)}`}
              checked={change.reviewed}
              onChange={(event) => tools.markReviewed(change, event.target.checked)}
            />
            <span>{t.reviewed}</span>
          </label>
        )}
      </span>
    </>
  );
});
