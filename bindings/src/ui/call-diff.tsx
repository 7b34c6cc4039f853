import { type ReactNode, useMemo, useState } from "react";
import type { ChangeSet, Scope } from "../protocol.js";
import { fileOfChange, formatCounts } from "../view.js";
import { useUi } from "./context.js";
import { Chevron, LineCounts, PathLabel } from "./controls.js";
import { InlineDiffs } from "./pair-diff.js";

export function Call({ scope, set, label }: { scope: Scope; set: ChangeSet; label?: ReactNode }) {
  const { store, t } = useUi();
  const [open, setOpen] = useState(false);
  const files = useMemo(() => set.changes.map(fileOfChange), [set]);
  const only = set.files === 1 ? set.changes[0] : undefined;
  const { added, removed } = formatCounts(set);
  const counted = set.added + set.removed > 0;
  return (
    <div className="call" tabIndex={-1}>
      <div className="call-head">
        <button type="button" className="title" aria-expanded={open} onClick={() => setOpen(!open)}>
          <Chevron open={open} />
          {label && <span className="muted clipped">{label}</span>}
          {only ? (
            <PathLabel path={only.path} from={only.from} />
          ) : (
            <span className="whole">{t.files(set.files)}</span>
          )}
        </button>
        <button
          type="button"
          className="button quiet"
          title={t.openInPanel}
          aria-label={`${counted ? `${added} ${removed}` : t.review}: ${t.openInPanel}`}
          onClick={() => store.open({ scope, path: only?.path })}
        >
          {counted ? <LineCounts counts={set} /> : t.review}
        </button>
      </div>
      {open && <InlineDiffs files={files} label={only?.path ?? t.files(set.files)} />}
    </div>
  );
}
