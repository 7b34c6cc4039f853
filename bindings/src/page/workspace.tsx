import { ArrowLeft } from "lucide-react";
import { type ReactNode, useRef, useState } from "react";
import { Panel, type PanelProps } from "../ui/changes-panel.js";
import { useUi } from "../ui/context.js";
import { IconButton } from "../ui/controls.js";
import { type Location, useCell } from "../view.js";
import { usePageStrings } from "./strings.js";
import { Timeline } from "./timeline.js";

interface WorkspaceProps extends Pick<PanelProps, "scopes"> {
  note?: ReactNode;
  /** A narrow page starts on the changes, not the turns. */
  changesFirst?: boolean;
}

/** The turns beside the changes panel. A narrow page has room for one of them at a time. */
export function Workspace({ note, changesFirst, ...panel }: WorkspaceProps) {
  const { store } = useUi();
  const p = usePageStrings();
  const location = useCell(store.location);
  const [left, setLeft] = useState<Location | undefined>(changesFirst ? undefined : location);
  const scope = location?.scope ?? { kind: "pending" };
  const selected = scope.kind === "turn" ? scope.turn : scope.kind === "pending" ? scope.kind : undefined;
  const ref = useRef<HTMLElement>(null);
  function backToTurns(): void {
    setLeft(location);
    ref.current?.focus();
  }
  return (
    <main ref={ref} className="workspace" data-pane={location === left ? "turns" : "changes"} tabIndex={-1}>
      <Timeline selected={selected} note={note} />
      <Panel
        autoFocus
        {...panel}
        leading={<IconButton className="back" icon={ArrowLeft} label={p.turns} onClick={backToTurns} />}
      />
    </main>
  );
}
