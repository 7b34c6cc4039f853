/** Removed lines, struck through. Stable API can only add text to a line, so each follows its replacement. */
import { reveal } from "turnback/view";
import { type DecorationOptions, Range, type TextDocument } from "vscode";
import { oneLine } from "../wording.js";
import type { Hunk } from "./document-hunks.js";
import { rangeOf } from "./lines.js";

/** Each takes a style rule of its own in the window. */
const MAX_SHOWN = 200;

export function removedLines(hunks: Hunk[], document: TextDocument): DecorationOptions[] {
  const shown: DecorationOptions[] = [];
  for (const { lines, count, text } of hunks.flatMap(({ removed }) => removed)) {
    const room = Math.min(Math.max(lines.count, 1), count, MAX_SHOWN - shown.length);
    // What nothing replaced follows the line that it stood under.
    const first = lines.count ? lines.start : Math.max(lines.start - 1, 0);
    text.split("\n", room).forEach((line, index) => {
      const place = rangeOf({ start: first + index, count: 1 }, document);
      const { end } = place;
      // Where only the spacing changed, it would repeat the line.
      const old = lines.count && oneLine(line) === oneLine(document.getText(place)) ? "" : oneLine(line);
      const contentText = (reveal(old) + (index === room - 1 && count > room ? " …" : "")).trim();
      if (contentText) shown.push({ range: new Range(end, end), renderOptions: { after: { contentText } } });
    });
  }
  return shown;
}
