/** Keep, Undo and Redo, for a turn, a file or a hunk. */
import type { Change, TurnSummary } from "turnback/protocol";
import { changeControls, controlsOf, decide, decideTurn, type Strings } from "turnback/view";
import { useAgentUi, useDescription, useUi } from "./context.js";
import { Button } from "./controls.js";

interface Props {
  offer: ReturnType<typeof controlsOf>;
  act: ReturnType<typeof decide>;
  subject: string;
  iconOnly?: boolean;
  /** Why undo cannot work, if it cannot. */
  obstacle?: string;
}

function Decisions({ offer, act, obstacle, ...look }: Props) {
  const { t, words } = useUi();
  const gone = useDescription().value?.gone ? words.folderGone : undefined;
  return (
    <>
      {offer.keep && <Button {...look} label={t.keep} icon="Check" onPress={act.keep} />}
      {offer.unkeep && (
        <Button {...look} iconOnly label={t.unkeep} icon="CircleDashed" onPress={act.unkeep} />
      )}
      {(offer.undo || obstacle) && (
        <Button {...look} label={t.undo} icon="Undo2" unavailable={gone ?? obstacle} onPress={act.undo} />
      )}
      {offer.redo && <Button {...look} label={t.redo} icon="Redo2" unavailable={gone} onPress={act.redo} />}
    </>
  );
}

function obstacleOfFile(file: Pick<Change, "content">, t: Strings): string | undefined {
  if (file.content === "fragment") return t.content.fragment;
  return file.content === "uncaptured" || file.content === "damaged" ? t.obstacle[file.content] : undefined;
}

export function TurnDecisions({ turn }: { turn: TurnSummary }) {
  const { t } = useUi();
  const { store } = useAgentUi();
  const obstacles = turn.files.map(
    (file) => obstacleOfFile(file, t) ?? (file.outsideRoot && t.obstacle.outsideRoot),
  );
  const obstacle =
    obstacles.every(Boolean) && turn.status !== "undone" ? obstacles[0] || undefined : undefined;
  const offer = { ...controlsOf(turn), redo: turn.files.some(({ status }) => status === "undone") };
  return (
    <Decisions offer={offer} act={decideTurn(store, turn)} subject={t.turn(turn.turn)} obstacle={obstacle} />
  );
}

/** For a file, or one of its hunks, counted from 1. */
export function ChangeDecisions({ change, hunk }: { change: Change; hunk?: number }) {
  const { t } = useUi();
  const { store } = useAgentUi();
  const part = hunk ? change.hunks[hunk - 1] : undefined;
  return (
    <Decisions
      iconOnly
      offer={
        part ? { ...controlsOf({ ...change, status: part.status }), redo: false } : changeControls(change)
      }
      act={decide(store, change, hunk)}
      subject={hunk ? `${t.hunk(hunk)}, ${change.path}` : change.path}
      obstacle={obstacleOfFile(change, t)}
    />
  );
}
