import { GitCommitHorizontal } from "lucide-react";
import { useState } from "react";
import type { Scope } from "../protocol.js";
import { type Failure, failureOf, listOf, reveal, revealLines, useQuery } from "../view.js";
import { useUi } from "./context.js";
import { Button, PathLabel, Problem, Remark, Warning } from "./controls.js";
import { Dialog } from "./dialog.js";
import { Listing } from "./listing.js";

/** Commits the turn that is shown or, beside all that is pending, what has been kept. */
export function CommitButton({ scope }: { scope: Scope }) {
  const { t } = useUi();
  const [opened, setOpened] = useState<number>();
  if (scope.kind !== "turn" && scope.kind !== "pending") return null;
  const turn = scope.kind === "turn" ? scope.turn : undefined;
  const label = turn ? t.commit.turn : t.commit.kept;
  return (
    <>
      <Button look="quiet" icon={GitCommitHorizontal} title={label} onClick={() => setOpened(Date.now())}>
        {label}
      </Button>
      {opened && <CommitDialog turn={turn} opened={opened} onClose={() => setOpened(undefined)} />}
    </>
  );
}

/** `opened` keeps an earlier preview from being used: git can change with no change to the history. */
function CommitDialog({ turn, opened, onClose }: { turn?: number; opened: number; onClose(): void }) {
  const { store, t } = useUi();
  const turns = turn ? [turn] : undefined;
  const { value: planned, ...unplanned } = useQuery(store, "live", ["commit", turn, opened], () =>
    store.service.commit({ turns, dryRun: true }),
  );
  const [typed, setTyped] = useState<string>();
  const [attempt, setAttempt] = useState<Partial<Failure> & { busy?: boolean; refusal?: string }>({});
  const message = typed ?? planned?.message ?? "";
  const isPossible = planned?.verdict === "done";
  const ready = isPossible && message.trim() !== "" && !attempt.busy;

  async function commit(): Promise<void> {
    if (!ready) return;
    setAttempt({ busy: true });
    try {
      const { commit, output } = await store.service.commit({ turns, message });
      setAttempt({ refusal: commit ? undefined : output });
      if (commit) {
        store.notify({ kind: "committed", commit });
        onClose();
      }
    } catch (cause) {
      setAttempt(failureOf(cause));
    }
    await store.queries.refresh();
  }

  const footer = (
    <>
      <p className="muted">{t.commit.hint}</p>
      <span className="actions">
        <Button onClick={onClose}>{t.cancel}</Button>
        <Button look="primary" aria-disabled={!ready} onClick={commit}>
          {t.commit.confirm}
        </Button>
      </span>
    </>
  );
  return (
    <Dialog title={turn ? t.commit.turnTitle(turn) : t.commit.keptTitle} onClose={onClose} footer={footer}>
      <Problem of={attempt.error === undefined ? unplanned : attempt} />
      {attempt.refusal && (
        <Warning alert>
          {t.commit.refused}
          <span className="output">{revealLines(attempt.refusal)}</span>
        </Warning>
      )}
      {!planned && unplanned.error === undefined && <p className="muted">{t.loading}</p>}
      {planned?.verdict === "nothing" && <p>{t.commit.nothing}</p>}
      {planned?.dependsOn.map(({ path, turns }) => (
        <Warning key={path}>{t.commit.dependsOn(reveal(path), listOf(turns.map(t.byTurn), t))}</Warning>
      ))}
      {!!planned?.left.length && <Remark>{t.commit.left(listOf(planned.left, t))}</Remark>}
      {isPossible && (
        <>
          <textarea
            className="field"
            aria-label={t.commit.message}
            rows={5}
            value={message}
            onChange={(event) => setTyped(event.target.value)}
          />
          <Listing
            heading={t.commit.files(planned.files.length)}
            items={planned.files.map((path) => ({ path }))}
          >
            {({ path }) => (
              <div className="list-row">
                <PathLabel path={path} />
              </div>
            )}
          </Listing>
        </>
      )}
    </Dialog>
  );
}
