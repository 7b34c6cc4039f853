import { useVirtualizer } from "@tanstack/react-virtual";
import { Check, Folder, Search } from "lucide-react";
import { type KeyboardEvent, useEffect, useId, useRef, useState } from "react";
import { type DiffFile, type Review, reveal, type TreeNode, useFileTree } from "../view.js";
import { useUi } from "./context.js";
import { Chevron, LineCounts } from "./controls.js";
import { KindIcon } from "./kind-icon.js";

const NODE_HEIGHT = 28;

interface FileTreeProps {
  review: Review;
  current?: string;
  onSelect(file: DiffFile): void;
}

export function FileTree({ review, current, onSelect }: FileTreeProps) {
  const { t } = useUi();
  const { nodes, toggle } = useFileTree(review.files);
  const [cursorKey, setCursorKey] = useState(current);
  const cursor = Math.max(
    0,
    nodes.findIndex(({ key }) => key === cursorKey),
  );
  const ref = useRef<HTMLDivElement>(null);
  const id = useId();
  const scroller = useVirtualizer({
    count: nodes.length,
    getScrollElement: () => ref.current,
    estimateSize: () => NODE_HEIGHT,
    overscan: 4,
    useFlushSync: false,
  });
  useEffect(() => setCursorKey(current), [current]);
  useEffect(() => scroller.scrollToIndex(cursor), [scroller, cursor]);

  function activate(node: TreeNode<DiffFile>): void {
    setCursorKey(node.key);
    if (node.kind === "folder") toggle(node.key);
    else onSelect(node.file);
  }

  function onKeyDown(event: KeyboardEvent): void {
    const node = nodes[cursor];
    if (!node) return;
    const moveTo = (index: number) => setCursorKey((nodes[index] ?? node).key);
    const open = node.kind === "folder" ? node.open : undefined;
    const parent = () => nodes.findLastIndex(({ depth }, index) => index < cursor && depth < node.depth);
    const action = {
      ArrowDown: () => moveTo(cursor + 1),
      ArrowUp: () => moveTo(cursor - 1),
      ArrowRight: () => (open === false ? toggle(node.key) : open && moveTo(cursor + 1)),
      ArrowLeft: () => (open ? toggle(node.key) : moveTo(parent())),
      Home: () => moveTo(0),
      End: () => moveTo(nodes.length - 1),
      Enter: () => activate(node),
      " ": () => activate(node),
    }[event.key];
    if (!action) return;
    event.preventDefault();
    action();
  }

  const places = scroller.getVirtualItems();
  return (
    <div className="files">
      <label className="filter">
        <Search aria-hidden />
        <input
          type="search"
          aria-label={t.filter}
          placeholder={t.filter}
          value={review.filter}
          onChange={(event) => review.setFilter(event.target.value)}
          onKeyDown={(event) => {
            // Outside the shadow root this does not look like typing, so a host would take it for shortcuts.
            event.stopPropagation();
            if (event.key === "ArrowDown") ref.current?.focus();
            if (event.key === "Enter" && review.files[0]) onSelect(review.files[0]);
          }}
        />
      </label>
      {nodes.length === 0 && <p className="note">{t.noMatches}</p>}
      <div
        ref={ref}
        className="tree"
        role="tree"
        hidden={nodes.length === 0}
        tabIndex={0}
        aria-label={t.fileTree}
        aria-activedescendant={places.some(({ index }) => index === cursor) ? `${id}${cursor}` : undefined}
        onKeyDown={onKeyDown}
      >
        <div style={{ height: scroller.getTotalSize(), paddingTop: places[0]?.start }}>
          {places.map(({ index }) => {
            const node = nodes[index];
            if (!node) return null;
            const change = node.kind === "file" ? node.file.change : undefined;
            return (
              // biome-ignore lint/a11y: the tree holds the focus and takes the keys
              <div
                key={node.key}
                id={`${id}${index}`}
                role="treeitem"
                className={`node ${change?.status ?? ""} ${index === cursor ? "cursor" : ""}`}
                style={{ paddingLeft: 6 + node.depth * 14 }}
                title={reveal(change?.path ?? node.key)}
                aria-level={node.depth + 1}
                aria-selected={node.key === current}
                aria-expanded={node.kind === "folder" ? node.open : undefined}
                onClick={() => activate(node)}
              >
                {node.kind === "folder" ? <Chevron open={node.open} /> : <span className="twistless" />}
                {change ? <KindIcon kind={change.kind} /> : <Folder className="folder-icon" aria-hidden />}
                <span className="clipped">{reveal(node.name)}</span>
                {change?.reviewed ? (
                  <Check className="seen" role="img" aria-label={t.reviewed} />
                ) : (
                  change && <LineCounts counts={change} />
                )}
              </div>
            );
          })}
        </div>
      </div>
    </div>
  );
}
