/** The views that hosts mount. Each stands alone, in any React root; those given one store act as one. */

import { X } from "lucide-react";
import type { ReactNode } from "react";
import type { Scope } from "../protocol.js";
import { hasChanges, type ReviewStore, type TurnRef, useChanges, useStrings, useTurn } from "../view.js";
import { Call } from "./call-diff.js";
import { Panel, type PanelProps } from "./changes-panel.js";
import { Checkpoint } from "./checkpoint-row.js";
import { IconButton } from "./controls.js";
import { Surface } from "./surface.js";
import { Card } from "./turn-card.js";

interface ViewProps {
  store: ReviewStore;
}

/** Renders nothing for a turn that changed nothing. */
export function TurnCard({ store, turn: ref }: ViewProps & { turn: TurnRef }) {
  const turn = useTurn(store, ref);
  if (!turn || !hasChanges(turn)) return null;
  return (
    <Surface store={store}>
      <Card turn={turn} numbered />
    </Surface>
  );
}

export interface CallDiffProps extends ViewProps {
  session: string;
  /** The host's key for the tool call. */
  call: string;
  /** Stands before the file's name: the tool, or the command. */
  label?: ReactNode;
  /** Shown instead while the call has changed nothing. */
  fallback?: ReactNode;
}

export function CallDiff({ store, session, call, label, fallback }: CallDiffProps) {
  const scope: Scope = { kind: "call", session, key: call };
  const set = useChanges(store, scope).value;
  if (!set?.changes.length) return <>{fallback}</>;
  return (
    <Surface store={store}>
      <Call scope={scope} set={set} label={label} />
    </Surface>
  );
}

export interface CheckpointRowProps extends ViewProps {
  /** The turn below the row: Restore goes back to just before it. Leave it out after the last turn. */
  turn?: TurnRef;
  onFork?(): void;
}

export function CheckpointRow({ store, turn: ref, onFork }: CheckpointRowProps) {
  const turn = useTurn(store, ref);
  return (
    <Surface store={store}>
      <Checkpoint turn={turn?.source ? undefined : turn?.turn} onFork={onFork} />
    </Surface>
  );
}

export interface ChangesPanelProps extends ViewProps, Pick<PanelProps, "location" | "session" | "title"> {
  /** Adds a close button. */
  onClose?(): void;
}

/** Fills its parent, which needs a height. */
export function ChangesPanel({ store, onClose, ...props }: ChangesPanelProps) {
  const t = useStrings(store);
  return (
    <Surface store={store} fill>
      <Panel
        {...props}
        trailing={onClose && <IconButton icon={X} label={t.close} onClick={() => onClose()} />}
      />
    </Surface>
  );
}
