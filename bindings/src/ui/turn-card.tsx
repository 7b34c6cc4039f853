import { FileDiff } from "lucide-react";
import { useState } from "react";
import type { FileSummary, TurnSummary } from "../protocol.js";
import {
  badgesOf,
  CARD_FILES,
  cardGroups,
  controlsOf,
  decideTurn,
  statusBadges,
  turnFacts,
} from "../view.js";
import { useUi } from "./context.js";
import { Badges, Button, Chevron, Decisions, LineCounts, PathLabel, Warning } from "./controls.js";
import { TurnNotices } from "./turn-notices.js";

/** Files that one press of "N more" adds, so that a huge turn cannot freeze the conversation. */
const MORE_FILES = 100;

/** `numbered` shows the number that dialogs call the turn by, where nothing beside the card does. */
export function Card({ turn, numbered }: { turn: TurnSummary; numbered?: boolean }) {
  const { store, t } = useUi();
  const { files, outside, gaps, source, notices } = turn;
  const { own, fromGit, ignored } = cardGroups(turn);
  return (
    // biome-ignore lint/a11y/useSemanticElements: a fieldset is for form fields
    <div className="card" role="group" aria-label={t.turn(turn.turn)} tabIndex={-1}>
      <div className="card-head">
        <span className="emblem">
          <FileDiff aria-hidden />
        </span>
        <span className="heading">
          <span className="headline">
            <strong>
              {files.length === 0 && (ignored.length > 0 || notices?.length)
                ? t.noSourceEdited
                : t.edited(files.length)}
            </strong>
            <LineCounts counts={turn} />
            <Badges badges={statusBadges(turn.status, t, turn.finished)} />
          </span>
          <span className="muted">
            {numbered && `${t.turn(turn.turn)} · `}
            {turnFacts(turn, t)}
          </span>
        </span>
        <span className="actions">
          <Decisions
            offer={source ? {} : controlsOf(turn)}
            act={decideTurn(store, turn)}
            subject={t.turn(turn.turn)}
          />
          {files.length + outside.length > 0 && (
            <Button
              aria-label={`${t.review} ${t.turn(turn.turn)}`}
              onClick={() => store.open({ scope: { kind: "turn", turn: turn.turn } })}
            >
              {t.review}
            </Button>
          )}
        </span>
      </div>
      {gaps.map((gap) => (
        <Warning key={gap}>{t.gap[gap]}</Warning>
      ))}
      <TurnNotices notices={notices} />
      <FileList turn={turn} files={own} />
      <FoldedFiles turn={turn} files={fromGit} label={t.fromGit(fromGit.length)} />
      <FoldedFiles turn={turn} files={ignored} label={t.ignoredFiles(ignored.length)} />
      {outside.length > 0 && <p className="subheading">{t.outsideHeading}</p>}
      <FileList turn={turn} files={outside} theirs />
    </div>
  );
}

function FoldedFiles({ turn, files, label }: { turn: TurnSummary; files: FileSummary[]; label: string }) {
  const [open, setOpen] = useState(false);
  if (files.length === 0) return null;
  return (
    <>
      <button
        type="button"
        className="list-row subheading"
        aria-expanded={open}
        onClick={() => setOpen(!open)}
      >
        <Chevron open={open} />
        {label}
      </button>
      {open && <FileList turn={turn} files={files} />}
    </>
  );
}

/** Other people's changes are undone from the panel, where each is named on its own. */
function FileList({ turn, files, theirs }: { turn: TurnSummary; files: FileSummary[]; theirs?: boolean }) {
  const { store, t } = useUi();
  const [limit, setLimit] = useState(CARD_FILES);
  const hidden = files.length - limit;
  if (files.length === 0) return null;
  return (
    <ul>
      {files.slice(0, limit).map((file) => (
        <li key={file.path} className={`card-file ${file.status}`} tabIndex={-1}>
          <button
            type="button"
            className="list-row"
            onClick={() => store.open({ scope: { kind: "turn", turn: turn.turn }, path: file.path })}
          >
            <PathLabel path={file.path} from={file.from} />
            <Badges badges={badgesOf(file, t)} />
            <LineCounts counts={file} />
          </button>
          {!store.readOnly && !turn.source && (
            <span className="slot">
              {!theirs && (
                <Decisions
                  iconOnly
                  offer={{ ...controlsOf(file), keep: false, unkeep: false }}
                  act={decideTurn(store, turn, file.path)}
                  subject={file.path}
                />
              )}
            </span>
          )}
        </li>
      ))}
      {files.length > CARD_FILES && (
        <li className="card-file">
          <button
            type="button"
            className="list-row muted"
            aria-expanded={hidden <= 0}
            onClick={() => setLimit(hidden > 0 ? limit + MORE_FILES : CARD_FILES)}
          >
            <Chevron open={hidden <= 0} />
            {hidden > 0 ? t.more(hidden) : t.fewer}
          </button>
        </li>
      )}
    </ul>
  );
}
