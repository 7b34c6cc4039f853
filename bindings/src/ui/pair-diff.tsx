import { type ReactNode, useMemo, useState } from "react";
import type { State } from "../protocol.js";
import { type DiffFile, imageType, useDiffList } from "../view.js";
import { useUi } from "./context.js";
import { Chevron } from "./controls.js";
import { DiffScroller } from "./diff-scroller.js";
import { Images } from "./file-notes.js";

interface PairProps {
  path: string;
  before: State;
  after: State;
}

/** Diffs that are as tall as they need to be, up to a limit. */
export function InlineDiffs({ files, label }: { files: DiffFile[]; label: string }) {
  const { store, t } = useUi();
  const list = useDiffList(store, files, "unified");
  if (list.items.every(({ kind }) => kind === "end")) return <p className="note">{t.noLines}</p>;
  return <DiffScroller list={list} label={label} inline />;
}

function PairDiff({ path, before, after }: PairProps) {
  const file = useMemo(() => ({ id: path, path, pair: { before, after } }), [path, before, after]);
  const files = useMemo(() => [file], [file]);
  return imageType(path) ? (
    <Images {...{ file, before, after }} />
  ) : (
    <InlineDiffs files={files} label={path} />
  );
}

/** A list row that opens to show the difference between two states of a file. */
export function PairDisclosure(props: PairProps & { initiallyOpen: boolean; children: ReactNode }) {
  const { path, before, after, initiallyOpen, children } = props;
  const [open, setOpen] = useState(initiallyOpen);
  return (
    <>
      <button type="button" className="list-row" aria-expanded={open} onClick={() => setOpen(!open)}>
        <Chevron open={open} />
        {children}
      </button>
      {open && <PairDiff path={path} before={before} after={after} />}
    </>
  );
}
