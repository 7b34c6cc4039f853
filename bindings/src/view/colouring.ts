/** Colours a window of lines. A window may open inside a comment or string that began above it. */
import type { Line } from "../protocol.js";
import { syntaxOf, type Token, tokensOf } from "./highlight.js";

const LONGEST_LEAD_IN = 150;
/** Signs of something that spans lines. */
const SPANNING = /^\s*\*|\*\/|"""|'''|-->/;
/** Lines that are seldom inside a comment or string, from which reading can start. */
const FOOTHOLD = /^\s*(\/\*|<!--|(async )?def |class )/;

function runsOf(lines: Line[]): Line[][] {
  const runs: Line[][] = [];
  lines.forEach((line, index) => {
    if (lines[index - 1]?.number !== line.number - 1) runs.push([]);
    runs[runs.length - 1]?.push(line);
  });
  return runs;
}

/** Whether the text above these lines could change their colours. */
export function needsLeadIn(lines: Line[]): boolean {
  return runsOf(lines).some((run) => run[0]?.number !== 1 && run.some(({ text }) => SPANNING.test(text)));
}

function leadIn(file: string[], line: number): string[] {
  if (line > file.length) return [];
  const above = file.slice(Math.max(0, line - 1 - LONGEST_LEAD_IN), line - 1);
  const foothold = above.map((text) => FOOTHOLD.test(text)).lastIndexOf(true);
  if (foothold >= 0) return above.slice(foothold);
  return above.length === line - 1 ? above : [];
}

/** Each unbroken run is read on its own. `file` holds the first lines of the file, if they are at hand. */
export function colour(path: string, lines: Line[], file: string[] = []): Map<Line, Token[]> {
  const tokens = new Map<Line, Token[]>();
  for (const run of runsOf(lines)) {
    const above = leadIn(file, run[0]?.number ?? 1);
    const syntax = syntaxOf(path, [...above, ...run.map(({ text }) => text)]);
    for (const [index, line] of run.entries()) tokens.set(line, tokensOf(line, syntax[above.length + index]));
  }
  return tokens;
}
