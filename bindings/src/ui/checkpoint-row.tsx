import { GitFork, RotateCcw } from "lucide-react";
import { useUi } from "./context.js";
import { Button } from "./controls.js";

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
    </div>
  );
}
