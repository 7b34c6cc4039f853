import type { Span } from "turnback/protocol";
import { Range, type TextDocument, type TextEditor } from "vscode";
import type { Hunk } from "./document-hunks.js";

/** A span with no lines stands on the line below it, or on the last one. */
export function rangeOf({ start, count }: Span, document: TextDocument): Range {
  const lineAt = (line: number): Range => document.lineAt(Math.min(line, document.lineCount - 1)).range;
  return new Range(lineAt(start).start, lineAt(start + Math.max(count, 1) - 1).end);
}

function isOn(hunk: Hunk, { document, selection }: TextEditor): boolean {
  return rangeOf(hunk.lines, document).contains(selection.active);
}

/** Where changes lie on top of each other, the latest. */
export function hunkAtCursor(hunks: Hunk[], editor: TextEditor): Hunk | undefined {
  return hunks.filter((hunk) => isOn(hunk, editor)).sort((one, other) => other.layer - one.layer)[0];
}
