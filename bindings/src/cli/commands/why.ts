import type { Command } from "commander";
import { type Blame, type BlameRun, type Origin, why } from "../../history/blame.js";
import { timeText } from "../../time.js";
import { withHistory } from "../context.js";
import { paint, plain, plural, print, printJson } from "../terminal.js";
import { promptText } from "../turn-text.js";

const LABELS = { agent: "turn", uncertain: "turn", outside: "outside", undo: "undo", redo: "redo" };

function label(origin: Origin | undefined): string {
  if (!origin?.turn) return origin ? LABELS[origin.author] : "earlier";
  return `turn ${origin.turn}${origin.author === "uncertain" ? "?" : ""}`;
}

function heading(origin: Origin | undefined): string {
  if (!origin) return paint("dim", "earlier than the history");
  const facts = plain([origin.agent, timeText(origin.at)].filter(Boolean).join(" · "));
  const prompt = paint("cyan", promptText(origin.prompt ?? ""));
  return `${paint("bold", label(origin))}  ${paint("dim", facts)}  ${prompt}`.trimEnd();
}

/** The runs cut down to lines `first..=last`, counted from 1. */
function within({ path, lines, runs }: Blame, first: number, last: number): BlameRun[] {
  if (first < 1 || last < first)
    throw new Error("Lines are counted from 1, and given as PATH:7 or PATH:7-12.");
  if (first > Math.max(lines.length, 1)) throw new Error(`${path} has ${plural(lines.length, "line")}.`);
  return runs.flatMap(({ lines: { start, count }, origin }) => {
    const [from, to] = [Math.max(start, first - 1), Math.min(start + count, last)];
    return from < to ? [{ lines: { start: from, count: to - from }, origin }] : [];
  });
}

async function explain(target: string, { json }: { json?: boolean }): Promise<void> {
  const [, path = target, first, last = first] = /^(.+):(\d+)(?:-(\d+))?$/s.exec(target) ?? [];
  const blame = await withHistory((workspace) => why(workspace, path, process.cwd()));
  const runs = within(blame, Number(first ?? 1), Number(last ?? Infinity)).map(
    ({ lines: { start, count }, origin }) => ({
      origin,
      lines: blame.lines
        .slice(start, start + count)
        .map((text, index) => ({ line: start + index + 1, text })),
    }),
  );
  if (json)
    return printJson(runs.flatMap(({ origin, lines }) => lines.map((line) => ({ ...line, ...origin }))));
  const width = String(blame.lines.length).length;
  let shown: string | undefined;
  for (const { origin, lines } of runs) {
    const rows = lines.map(
      ({ line, text }) => `  ${paint("dim", String(line).padStart(width))}  ${plain(text)}`,
    );
    if (shown !== heading(origin)) print(heading(origin));
    shown = heading(origin);
    print(rows.join("\n"));
  }
}

export function addWhy(program: Command): void {
  program
    .command("why")
    .description("show the turn and prompt behind each line of a file")
    .argument("<path[:line]>", "a file, one line of it, or a range such as a.ts:7-12")
    .option("--json", "print an array of lines")
    .action(explain);
}
