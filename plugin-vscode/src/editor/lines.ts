import type { Span } from "turnback/protocol";
import { Range, type TextDocument, type TextEditor, workspace } from "vscode";
import type { Backend } from "../backend.js";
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

/** Where lines of a document are in its file, past unsaved typing. Nothing for one that was typed. */
export async function linesOnDisk(backend: Backend, document: TextDocument, lines: number[]) {
  if (!document.isDirty) return lines;
  const { uri, encoding } = document;
  const ended = (text: string): string => text.replace(/(?<!\n)$/, "\n");
  const saved = ended(await workspace.decode(await workspace.fs.readFile(uri), { encoding }));
  return Promise.all(lines.map((line) => backend.savedLine(saved, ended(document.getText()), line)));
}
