import { Check, ChevronLeft, ChevronRight } from "lucide-react";
import { useEffect, useState } from "react";
import type { Take } from "../protocol.js";
import {
  type Confirmation,
  type FileConflict,
  nextUnsettled,
  type Resolution,
  revealLines,
  sidesOf,
  takesOf,
} from "../view.js";
import { useUi } from "./context.js";
import { Button, IconButton, PathLabel } from "./controls.js";

/** One conflict at a time. Settling it leads on to the next. */
export function Conflicts({ conflicts, resolutions, busy, renewed }: Confirmation) {
  const { store, t } = useUi();
  const [shownId, setShownId] = useState<string>();
  // biome-ignore lint/correctness/useExhaustiveDependencies: only a new preview can unsettle one
  useEffect(() => {
    if (renewed) setShownId((last) => nextUnsettled(conflicts, resolutions)?.id ?? last);
  }, [renewed]);
  const at = Math.max(
    0,
    conflicts.findIndex(({ id }) => id === shownId),
  );
  const conflict = conflicts[at];
  if (!conflict) return null;
  const { id, obstacle, text } = conflict;
  const step = (by: number) => () => setShownId(conflicts.at((at + by) % conflicts.length)?.id);

  async function settle(resolution: Resolution): Promise<void> {
    if (busy) return;
    await store.flow.resolve(resolution);
    const now = store.flow.confirmation.get();
    if (now && now.error === undefined)
      setShownId(nextUnsettled(now.conflicts, now.resolutions, id)?.id ?? id);
  }

  return (
    <section className="conflict" aria-label={t.conflict.heading(at + 1, conflicts.length)} tabIndex={-1}>
      <div className="conflict-head">
        <h3>{t.conflict.heading(at + 1, conflicts.length)}</h3>
        <PathLabel path={obstacle.path} />
        {text && <span className="muted whole">{t.span(text.lines)}</span>}
        {conflicts.length > 1 && (
          <span className="actions" data-repeats="">
            <span className="muted">{t.conflict.settled(resolutions.length)}</span>
            <IconButton icon={ChevronLeft} label={t.conflict.previous} onClick={step(-1)} />
            <IconButton icon={ChevronRight} label={t.conflict.next} onClick={step(1)} />
          </span>
        )}
      </div>
      <Sides
        key={id}
        conflict={conflict}
        chosen={resolutions.find((it) => it.conflict.id === id)}
        onSettle={settle}
      />
    </section>
  );
}

interface SidesProps {
  conflict: FileConflict;
  chosen?: Resolution;
  onSettle(resolution: Resolution): void;
}

function Sides({ conflict, chosen, onSettle }: SidesProps) {
  const { t } = useUi();
  const [draft, setDraft] = useState(chosen?.text);
  const sides = sidesOf(conflict, t);
  function choose(take: Take): void {
    const { suggestion, current } = conflict.text ?? {};
    setDraft(take === "text" ? (draft ?? suggestion ?? current) : undefined);
    if (take !== "text") onSettle({ conflict, take });
  }
  return (
    <>
      {sides.length === 0 && <p className="muted">{t.conflict.wholeFile}</p>}
      <div className="overlap">
        {sides.map(({ kind, label, text }) => (
          <figure key={kind} className={kind}>
            <figcaption>{label}</figcaption>
            {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls */}
            <pre tabIndex={0}>{revealLines(text) || t.noText}</pre>
          </figure>
        ))}
      </div>
      {conflict.text?.cut && <p className="muted">{t.conflict.cut}</p>}
      <div className="takes">
        {takesOf(conflict).map((take) => (
          <Button
            key={take}
            icon={chosen?.take === take ? Check : undefined}
            aria-pressed={chosen?.take === take}
            onClick={() => choose(take)}
          >
            {t.take[take]}
          </Button>
        ))}
      </div>
      {draft !== undefined && (
        <>
          <textarea
            className="field code-field"
            aria-label={t.conflict.yours}
            // biome-ignore lint/a11y/noAutofocus: the user has just asked to edit
            autoFocus={!chosen}
            spellCheck={false}
            rows={Math.min(12, draft.split("\n").length + 1)}
            value={draft}
            onChange={(event) => setDraft(event.target.value)}
          />
          <div className="takes">
            <Button
              look="primary"
              aria-disabled={draft === chosen?.text}
              onClick={() => onSettle({ conflict, take: "text", text: draft })}
            >
              {t.conflict.useYours}
            </Button>
          </div>
        </>
      )}
    </>
  );
}
