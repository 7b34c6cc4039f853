import type { Obstacle } from "../protocol.js";
import {
  type Confirmation,
  costOf,
  intentTitle,
  obstacleText,
  remarksOf,
  useCell,
  useTurn,
  writeBadges,
} from "../view.js";
import { Conflicts } from "./conflict-view.js";
import { useUi } from "./context.js";
import { Badges, Button, LineCounts, PathLabel, Problem, Remark, Warning } from "./controls.js";
import { Dialog } from "./dialog.js";
import { Listing } from "./listing.js";
import { PairDisclosure } from "./pair-diff.js";
import { TurnNotices } from "./turn-notices.js";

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
  const scope = "target" in intent ? intent.target.scope : undefined;
  const prompt = useTurn(store, scope && "turn" in scope ? { turn: scope.turn } : undefined)?.prompt;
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
              <span>
                {t.remedy[remedy]} <span className="muted">{costOf(remedy, confirmation, t)}</span>
              </span>
            </label>
          ))}
        </fieldset>
      )}
      {scope && store.offers("comments") && (
        <input
          className="field"
          aria-label={t.reason}
          placeholder={t.reason}
          onChange={(event) => flow.explain(event.target.value)}
          onKeyDown={({ key, nativeEvent }) => key === "Enter" && !nativeEvent.isComposing && flow.confirm()}
        />
      )}
      <p className="muted">{hint}</p>
      <span className="actions">
        <Button onClick={flow.cancel}>{t.cancel}</Button>
        <Button
          look={choices.force || choices.withLater ? "danger" : "primary"}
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
      {prompt && <blockquote className="muted">{prompt.slice(0, 1000)}</blockquote>}
      {outcome.takenAt !== undefined && (
        <Remark>{t.takenAt(new Date(outcome.takenAt).toLocaleString(t.tag))}</Remark>
      )}
      {outcome.warnings?.map((warning) => (
        <Warning key={warning}>{warning}</Warning>
      ))}
      <Problem of={confirmation} />
      {renewed && <Warning alert>{t.renewed}</Warning>}
      {outcome.running.length > 0 && <Warning>{t.agentRunning}</Warning>}
      <TurnNotices notices={outcome.notices} />
      {remarksOf(confirmation, t).map((remark) => (
        <Remark key={remark}>{remark}</Remark>
      ))}
      {obstacles.length > 0 && (
        <Listing heading={t.needsAttention(obstacles.length)} items={obstacles}>
          {(obstacle) => <ObstacleView obstacle={obstacle} />}
        </Listing>
      )}
      <Conflicts {...confirmation} />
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

function ObstacleView({ obstacle }: { obstacle: Obstacle }) {
  const { t } = useUi();
  return (
    <div className="obstacle">
      <PathLabel path={obstacle.path} />
      <p className="muted">{obstacleText(obstacle, t)}</p>
    </div>
  );
}
