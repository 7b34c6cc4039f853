/** The body of the panel: its toolbar, tree and diffs, and the keys that move through them. */
import { type KeyboardEvent, useContext, useEffect, useLayoutEffect, useMemo, useRef, useState } from "react";
import type { Change } from "../protocol.js";
import {
  fileOfChange,
  type Location,
  nextUnreviewed,
  type Review,
  useCell,
  useCursor,
  useDiffList,
} from "../view.js";
import { DraftContext, draftAt } from "./comment-draft.js";
import { useUi } from "./context.js";
import { useDecidingKeys } from "./deciding-keys.js";
import { DiffScroller } from "./diff-scroller.js";
import type { FileTools } from "./file-header.js";
import { FileTree } from "./file-tree.js";
import { HistoryDialog } from "./history-dialog.js";
import { PanelToolbar } from "./panel-toolbar.js";
import type { Jump } from "./scrolling.js";
import { ShortcutsDialog } from "./shortcuts-dialog.js";

/** From this width the tree stands beside the diffs; below it, it takes their place. */
const TREE_BESIDE = 680;

function useIsWide() {
  const ref = useRef<HTMLDivElement>(null);
  const [wide, setWide] = useState(false);
  useLayoutEffect(() => {
    const element = ref.current;
    if (!element) return;
    const measure = () => setWide(element.offsetWidth >= TREE_BESIDE);
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    measure();
    return () => observer.disconnect();
  }, []);
  return [ref, wide] as const;
}

interface ChangesProps {
  location: Location;
  review: Review;
}

export function Changes({ location, review }: ChangesProps) {
  const { store, t } = useUi();
  const { layout } = useCell(store.settings);
  const [ref, wide] = useIsWide();
  const [treeChoice, setTreeChoice] = useState<{ wide: boolean; shown: boolean }>();
  const [expandAll, setExpandAll] = useState(false);
  const [ignoreWhitespace, setIgnoreWhitespace] = useState(false);
  const [jump, setJump] = useState<Jump>();
  /** A file to go to once the list has caught up with a collapse or a cleared filter. */
  const [wanted, setWanted] = useState<{ id: string; focus: boolean }>();
  const [historyOf, setHistoryOf] = useState<string>();
  const [showShortcuts, setShowShortcuts] = useState(false);

  const list = useDiffList(store, review.files, layout, { expandAll, ignoreWhitespace });
  const draft = useContext(DraftContext);
  const { sections, stops, actions } = list;
  const [cursor, moveTo] = useCursor(sections);
  const { section: current, stop = 0 } = cursor ?? {};
  const treeShown =
    treeChoice?.wide === wide ? treeChoice.shown : wide && (review.set?.changes.length ?? 0) > 1;

  function goTo(next: number, focus: boolean): void {
    moveTo(next);
    setJump({ stop: next, focus });
  }
  const step = (by: number, focus = false) => stops > 0 && goTo((stop + by + stops) % stops, focus);
  function stepFile(by: number): void {
    const next = current && sections[(sections.indexOf(current) + by + sections.length) % sections.length];
    if (next) goTo(next.firstStop, true);
  }

  useEffect(() => {
    const section = wanted && sections.find(({ file }) => file.id === wanted.id);
    if (!section) return;
    setWanted(undefined);
    goTo(section.firstStop, wanted.focus);
  });

  // Each request moves the view once, as soon as its file is listed.
  const followed = useRef<Location>(undefined);
  useEffect(() => {
    if (followed.current === location || !location.path) return;
    const change = review.set?.changes.find(({ path }) => path === location.path);
    if (!change) return;
    followed.current = location;
    review.setFilter("");
    const file = fileOfChange(change);
    actions.setCollapsed(file, false);
    setWanted({ id: file.id, focus: false });
  });

  const latest = useRef(review);
  latest.current = review;
  const tools = useMemo(
    (): FileTools => ({
      showHistory: store.offers("history") ? setHistoryOf : undefined,
      markReviewed(change: Change, reviewed: boolean) {
        latest.current.markReviewed(change, reviewed);
        const file = fileOfChange(change);
        actions.setCollapsed(file, undefined);
        if (reviewed)
          setWanted({ id: (nextUnreviewed(latest.current.files, file.id) ?? file).id, focus: true });
      },
    }),
    [actions, store],
  );

  const decidingKeys = useDecidingKeys(sections, cursor, (next) => goTo(next, true));

  function onKeyDown(event: KeyboardEvent): void {
    const change = current?.file.change;
    const action =
      {
        j: () => step(1, true),
        k: () => step(-1, true),
        n: () => stepFile(1),
        p: () => stepFile(-1),
        v: () => change && tools.markReviewed(change, !change.reviewed),
        s: () => store.configure({ layout: layout === "split" ? "unified" : "split" }),
        w: () => store.offers("folds") && setIgnoreWhitespace(!ignoreWhitespace),
        c: () => draft && cursor && draftAt(store, draft, cursor),
        "?": () => setShowShortcuts(true),
      }[event.key] ?? (event.repeat ? undefined : decidingKeys[event.key]);
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    event.stopPropagation();
    action();
  }

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: shortcuts for the controls inside
    <div ref={ref} className={wide ? "changes" : "changes narrow"} tabIndex={-1} onKeyDown={onKeyDown}>
      <PanelToolbar
        {...{ review, stop, stops, treeShown, expandAll, ignoreWhitespace, step }}
        toggleWhitespace={() => setIgnoreWhitespace(!ignoreWhitespace)}
        toggleTree={() => setTreeChoice({ wide, shown: !treeShown })}
        toggleExpandAll={() => setExpandAll(!expandAll)}
        showShortcuts={() => setShowShortcuts(true)}
      />
      <div className="columns">
        {treeShown && (
          <FileTree
            review={review}
            current={current?.file.id}
            onSelect={(file) => {
              if (!wide) setTreeChoice(undefined);
              actions.setCollapsed(file, false);
              setWanted({ id: file.id, focus: !wide });
            }}
          />
        )}
        <DiffScroller
          list={list}
          label={t.changes}
          tools={tools}
          cursor={cursor}
          jump={jump}
          onReach={moveTo}
        />
      </div>
      {historyOf !== undefined && <HistoryDialog path={historyOf} onClose={() => setHistoryOf(undefined)} />}
      {showShortcuts && <ShortcutsDialog onClose={() => setShowShortcuts(false)} />}
    </div>
  );
}
