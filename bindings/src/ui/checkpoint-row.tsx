import { GitFork, RotateCcw } from "lucide-react";
import type { ReviewStore } from "../view.js";
import { useUi } from "./context.js";
import { Button } from "./controls.js";

/** Goes on only once the files are as they were before the turn, and not if the user cancels. */
async function restoreThen(store: ReviewStore, turn: number, next: () => void): Promise<void> {
  const { confirmation } = store.flow;
  store.notify(undefined);
  await store.restore(turn);
  if (confirmation.get()) {
    await new Promise((closed) => {
      const stop = confirmation.subscribe(() => confirmation.get() || closed(stop()));
    });
  }
  const kind = store.notice.get()?.kind;
  if (kind === "done" || kind === "nothing") next();
}

/** Without a turn there is nothing to restore, and only Fork is left. */
export function Checkpoint({ turn, onFork }: { turn?: number; onFork?(): void }) {
  const { store, t } = useUi();
  const restorable = turn !== undefined && !store.readOnly;
  if (!restorable && !onFork) return null;
  return (
    <div className="checkpoint">
      {restorable && (
        <Button look="quiet" icon={RotateCcw} title={t.restoreHint(turn)} onClick={() => store.restore(turn)}>
          {t.restore}
        </Button>
      )}
      {onFork && (
        <Button look="quiet" icon={GitFork} onClick={() => onFork()}>
          {t.fork}
        </Button>
      )}
      {onFork && restorable && (
        <Button
          look="quiet"
          icon={GitFork}
          title={t.restoreHint(turn)}
          onClick={() => restoreThen(store, turn, onFork)}
        >
          {t.forkAndRestore}
        </Button>
      )}
    </div>
  );
}
