/** "Keep | Undo" above each hunk, and for the whole file above its first line. */
import type { Change } from "turnback/protocol";
import { notesOf } from "turnback/view";
import {
  CodeLens,
  type Command,
  Disposable,
  EventEmitter,
  languages,
  Range,
  type TextDocument,
} from "vscode";
import { keep, undo } from "../actions/decide.js";
import { commandFor } from "../commands.js";
import { setting } from "../settings.js";
import { t } from "../strings/index.js";
import { showPendingDiff } from "../views/diffs.js";
import { showTurn } from "../views/multi-diff.js";
import { joined } from "../wording.js";
import { type DocumentHunks, type Hunk, type HunkTracker, targetOf } from "./document-hunks.js";
import { rangeOf } from "./lines.js";
import { peekRemoved } from "./peek.js";
import { TEXT_SCHEME } from "./versions.js";

function hunkCommands(placed: DocumentHunks, hunk: Hunk, peek: () => unknown): (Command | false)[] {
  const { project, path } = placed;
  const { change } = hunk;
  const removed = hunk.removed.reduce((total, { count }) => total + count, 0);
  const turn = change.turns.at(-1);
  // Lenses are redrawn with a delay, and deciding the hunk next door must not make this one stale.
  const isSame = (it: Change) => it.id === change.id && it.hunks[hunk.hunk - 1]?.status === "pending";
  const target = () => targetOf({ ...hunk, change: project.pendingIn(path).find(isSame) ?? change });
  const showDiff = () => showPendingDiff(placed);
  return [
    commandFor(`$(check) ${t.keep}`, () => keep(project, target())),
    commandFor(`$(discard) ${t.undo}`, () => undo(project, target(), path)),
    !placed.side && removed > 0 && commandFor(t.editor.removed(removed), peek, t.editor.showRemoved),
    hunk.conflicts.length > 0 &&
      commandFor(`$(warning) ${t.editor.changedSince}`, showDiff, t.editor.conflictNote),
    change.author === "uncertain" &&
      commandFor(`$(question) ${t.author.uncertain}`, showDiff, joined(...notesOf(change, t))),
    !placed.side &&
      turn !== undefined &&
      change.turns.length === 1 &&
      commandFor(
        t.turn(turn),
        () => showTurn(project, turn),
        project.turns.find((it) => it.turn === turn)?.prompt,
      ),
  ];
}

function fileCommands(placed: DocumentHunks): Command[] {
  const { project, path } = placed;
  const target = project.pendingTarget(path);
  return [
    commandFor(`$(check-all) ${t.editor.keepFile}`, () => keep(project, target)),
    commandFor(t.editor.undoFile, () => undo(project, target)),
    commandFor(t.editor.openDiff, () => showPendingDiff(placed)),
  ];
}

export function showLenses(tracker: HunkTracker): Disposable {
  async function provideCodeLenses(document: TextDocument): Promise<CodeLens[]> {
    const placed = setting("labels") === "statusBar" ? undefined : await tracker.of(document);
    if (!placed || placed.side === "before") return [];
    const lenses = (range: Range, commands: (Command | false)[]): CodeLens[] =>
      commands.filter((command) => command !== false).map((command) => new CodeLens(range, command));
    const byHunk = placed.hunks.flatMap((hunk) =>
      lenses(
        rangeOf({ ...hunk.lines, count: 0 }, document),
        hunkCommands(placed, hunk, () => peekRemoved(tracker, placed.project, hunk, document)),
      ),
    );
    const isOneHunk = placed.hunks.length === 1;
    return placed.side || isOneHunk
      ? byHunk
      : [...byHunk, ...lenses(new Range(0, 0, 0, 0), fileCommands(placed))];
  }

  const outdated = new EventEmitter<void>();
  /** Firing has VS Code redraw every lens, under the pointer too, so it waits for a real difference. */
  const shown = new WeakMap<TextDocument, string>();
  return Disposable.from(
    tracker.onDidChange(async (document) => {
      const placed = await tracker.of(document);
      const places = placed?.hunks.map(({ change, lines, conflicts }) => [
        change.view,
        lines,
        conflicts.length,
      ]);
      const digest = placed ? JSON.stringify([setting("labels"), places]) : "";
      if (digest !== (shown.get(document) ?? "")) outdated.fire();
      shown.set(document, digest);
    }),
    languages.registerCodeLensProvider([{ scheme: "file" }, { scheme: TEXT_SCHEME }], {
      onDidChangeCodeLenses: outdated.event,
      provideCodeLenses,
    }),
  );
}
