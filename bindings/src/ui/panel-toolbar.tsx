import {
  ChevronDown,
  ChevronUp,
  Columns2,
  Keyboard,
  PanelLeft,
  Pilcrow,
  Rows2,
  UnfoldVertical,
} from "lucide-react";
import type { CSSProperties } from "react";
import { type Review, useCell } from "../view.js";
import { useUi } from "./context.js";
import { IconButton } from "./controls.js";

interface ToolbarProps {
  review: Review;
  stop: number;
  stops: number;
  treeShown: boolean;
  expandAll: boolean;
  ignoreWhitespace: boolean;
  step(by: number): void;
  toggleTree(): void;
  toggleExpandAll(): void;
  toggleWhitespace(): void;
  showShortcuts(): void;
}

export function PanelToolbar({
  review,
  stop,
  stops,
  treeShown,
  expandAll,
  ignoreWhitespace,
  ...on
}: ToolbarProps) {
  const { store, t } = useUi();
  const { layout } = useCell(store.settings);
  const isWhole = !review.set?.partial;
  const { files, reviewed } = review.totals;
  return (
    <div className="toolbar" data-repeats="">
      <IconButton icon={PanelLeft} label={t.fileTree} aria-pressed={treeShown} onClick={on.toggleTree} />
      {isWhole && files > 0 && (
        <span className="progress muted" style={{ "--done": reviewed / files } as CSSProperties}>
          {t.reviewedCount(reviewed, files)}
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
      {store.offers("folds") && (
        <IconButton
          icon={Pilcrow}
          label={t.ignoreWhitespace}
          aria-pressed={ignoreWhitespace}
          onClick={on.toggleWhitespace}
        />
      )}
      <IconButton icon={Keyboard} className="wide-only" label={t.shortcuts} onClick={on.showShortcuts} />
    </div>
  );
}
