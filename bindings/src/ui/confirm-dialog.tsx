import { type ReactNode, useState } from "react";
import type { Obstacle } from "../protocol.js";
import { type Confirmation, intentTitle, obstacleText, remarksOf, useCell, writeBadges } from "../view.js";
import { useUi } from "./context.js";
import { Badges, Button, LineCounts, PathLabel, Problem, Remark, Warning } from "./controls.js";
import { Dialog } from "./dialog.js";
import { PairDisclosure } from "./pair-diff.js";

const LISTED = 50;
/** So few files show their diffs without being asked. */
const OPEN_UP_TO = 2;

export function ConfirmDialog() {
  const confirmation = useCell(useUi().store.flow.confirmation);
  return confirmation ? <Confirm {...confirmation} /> : null;
}

function Confirm(confirmation: Confirmation) {
  const { intent, outcome, obstacles, remedies, choices, busy, renewed } = confirmation;
  const { store, t } = useUi();
  const { flow } = store;
  const { files } = outcome;
  const ready = outcome.verdict === "done";
  const hint = ready ? intent.action !== "redo" && t.reversible : remedies.length ? t.blocked : t.impossible;

  const footer = (
    <>
      {remedies.length > 0 && (
        <fieldset aria-label={t.choices}>
          {remedies.map((remedy, index) => (
            <label key={remedy}>
              <input
                type="checkbox"
                checked={choices[remedy] ?? false}
                data-initial={index === 0 && !ready ? "" : undefined}
                onChange={(event) => flow.choose(remedy, event.target.checked)}
              />
              {t.remedy[remedy]}
            </label>
          ))}
        </fieldset>
      )}
      <p className="muted">{hint}</p>
      <span className="actions">
        <Button onClick={flow.cancel}>{t.cancel}</Button>
        <Button
          look={choices.force ? "danger" : "primary"}
          aria-disabled={!ready || busy}
          data-initial={ready ? "" : undefined}
          onClick={flow.confirm}
        >
          {t.confirm[intent.action]}
        </Button>
      </span>
    </>
  );

  return (
    <Dialog title={intentTitle(intent, t)} onClose={flow.cancel} footer={footer}>
      <Problem of={confirmation} />
      {renewed && <Warning alert>{t.renewed}</Warning>}
      {outcome.running.length > 0 && <Warning>{t.agentRunning}</Warning>}
      {remarksOf(confirmation, t).map((remark) => (
        <Remark key={remark}>{remark}</Remark>
      ))}
      {obstacles.length > 0 && (
        <Listing heading={t.needsAttention(obstacles.length)} items={obstacles}>
          {(obstacle) => <ObstacleView obstacle={obstacle} />}
        </Listing>
      )}
      {(ready || files.length > 0) && (
        <Listing heading={(ready ? t.willWrite : t.couldWrite)(files.length)} items={files}>
          {(write) => (
            <PairDisclosure {...write} initiallyOpen={files.length <= OPEN_UP_TO && obstacles.length === 0}>
              <PathLabel path={write.path} />
              <Badges badges={writeBadges(write, t)} />
              <LineCounts counts={write} />
            </PairDisclosure>
          )}
        </Listing>
      )}
    </Dialog>
  );
}

function Listing<T extends { path: string }>(props: {
  heading: string;
  items: T[];
  children(item: T): ReactNode;
}) {
  const { heading, items, children } = props;
  const { t } = useUi();
  const [limit, setLimit] = useState(LISTED);
  return (
    <div>
      <h3>{heading}</h3>
      <ul className="boxed">
        {items.slice(0, limit).map((item, index) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: one path can have several obstacles
          <li key={`${index} ${item.path}`}>{children(item)}</li>
        ))}
        {items.length > limit && (
          <li>
            <button type="button" className="list-row muted" onClick={() => setLimit(limit * 4)}>
              {t.more(items.length - limit)}
            </button>
          </li>
        )}
      </ul>
    </div>
  );
}

function ObstacleView({ obstacle }: { obstacle: Obstacle }) {
  const { t } = useUi();
  return (
    <div className="obstacle">
      <PathLabel path={obstacle.path} />
      <p className="muted">{obstacleText(obstacle, t)}</p>
      {obstacle.overlaps.slice(0, LISTED).map(({ lines, current, wanted }) => (
        <div key={lines.start} className="overlap">
          <Excerpt
            label={`${t.now} · ${t.lines(lines.start + 1, lines.start + lines.count)}`}
            text={current}
          />
          <Excerpt label={t.wanted} text={wanted} />
        </div>
      ))}
      {obstacle.overlaps.length > LISTED && (
        <p className="muted">{t.more(obstacle.overlaps.length - LISTED)}</p>
      )}
    </div>
  );
}

const EXCERPT_CHARACTERS = 4000;

function Excerpt({ label, text }: { label: string; text: string }) {
  const { t } = useUi();
  const shown = text.length > EXCERPT_CHARACTERS ? `${text.slice(0, EXCERPT_CHARACTERS)}…` : text;
  return (
    <figure>
      <figcaption>{label}</figcaption>
      <pre>{shown || t.noText}</pre>
    </figure>
  );
}
