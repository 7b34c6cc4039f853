/** The colours on pending lines, and the removed lines beside them and on hover. */
import type { Span } from "turnback/protocol";
import {
  type DecorationRenderOptions,
  Disposable,
  Hover,
  languages,
  MarkdownString,
  OverviewRulerLane,
  type Position,
  type TextDocument,
  ThemeColor,
  window,
} from "vscode";
import { setting } from "../settings.js";
import { t } from "../strings/index.js";
import type { HunkTracker } from "./document-hunks.js";
import { rangeOf } from "./lines.js";
import { removedLines } from "./removed-lines.js";

const MAX_HOVER_LINES = 40;
const MAX_HOVER_COLUMNS = 400;

function lineStyle(ruler: string, style: DecorationRenderOptions) {
  return window.createTextEditorDecorationType({
    isWholeLine: true,
    overviewRulerLane: OverviewRulerLane.Left,
    overviewRulerColor: new ThemeColor(ruler),
    ...style,
  });
}

export function showMarks(tracker: HunkTracker): Disposable {
  const styles = {
    added: lineStyle("editorOverviewRuler.addedForeground", {
      backgroundColor: new ThemeColor("diffEditor.insertedLineBackground"),
    }),
    removed: lineStyle("editorOverviewRuler.deletedForeground", {
      backgroundColor: new ThemeColor("diffEditor.removedLineBackground"),
    }),
    cut: lineStyle("editorOverviewRuler.deletedForeground", {
      borderColor: new ThemeColor("editorGutter.deletedBackground"),
      borderStyle: "solid",
      borderWidth: "1px 0 0 0",
    }),
    conflict: lineStyle("editorOverviewRuler.warningForeground", {
      borderColor: new ThemeColor("editorWarning.foreground"),
      borderStyle: "solid",
      borderWidth: "0 0 0 3px",
      backgroundColor: new ThemeColor("turnback.conflictBackground"),
    }),
  };

  const struckThrough = window.createTextEditorDecorationType({
    after: {
      color: new ThemeColor("descriptionForeground"),
      backgroundColor: new ThemeColor("diffEditor.removedLineBackground"),
      textDecoration: "line-through",
      margin: "0 0 0 3ch",
    },
  });

  async function paint(document: TextDocument): Promise<void> {
    const { hunks = [], side } = (await tracker.of(document)) ?? {};
    const own = hunks.flatMap(({ added }) => added);
    const cuts = hunks.flatMap(({ removed }) => removed.map(({ lines }) => ({ ...lines, count: 0 })));
    const spans: Record<keyof typeof styles, Span[]> = {
      added: side === "before" ? [] : own,
      removed: side === "before" ? own : [],
      cut: side ? [] : cuts,
      conflict: hunks.flatMap(({ conflicts }) => conflicts),
    };
    for (const editor of window.visibleTextEditors.filter((editor) => editor.document === document)) {
      for (const name of Object.keys(styles) as (keyof typeof styles)[]) {
        editor.setDecorations(
          styles[name],
          spans[name].map((span) => rangeOf(span, document)),
        );
      }
      // An editor with no column is part of a diff or a peek, which shows the removed lines itself.
      const strikes = !side && editor.viewColumn !== undefined && setting("showRemoved");
      editor.setDecorations(struckThrough, strikes ? removedLines(hunks, document) : []);
    }
  }

  async function provideHover(document: TextDocument, position: Position): Promise<Hover | undefined> {
    const { hunks = [] } = (await tracker.of(document)) ?? {};
    const isHere = (span: Span): boolean => rangeOf(span, document).contains(position);
    const notes = new MarkdownString();
    if (hunks.some(({ conflicts }) => conflicts.some(isHere))) notes.appendText(t.editor.conflictNote);
    for (const { text, count } of hunks
      .flatMap(({ removed }) => removed)
      .filter(({ lines }) => isHere(lines))) {
      const shown = text.split("\n", Math.min(count, MAX_HOVER_LINES));
      notes.appendCodeblock(shown.map((line) => `-${line.slice(0, MAX_HOVER_COLUMNS)}`).join("\n"), "diff");
      if (count > shown.length) notes.appendText(t.more(count - shown.length));
    }
    return notes.value ? new Hover(notes) : undefined;
  }

  return Disposable.from(
    ...Object.values(styles),
    struckThrough,
    tracker.onDidChange(paint),
    languages.registerHoverProvider({ scheme: "file" }, { provideHover }),
  );
}
