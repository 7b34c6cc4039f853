/** The conversation around an undo, a restore or a redo. */
import type { Outcome, UndoOptions } from "../protocol.js";
import { REFUSED } from "./exit.js";
import { filesText, obstaclesText, REMEDIES } from "./outcome-text.js";
import { askKey, canAsk, paint, print, printJson } from "./terminal.js";

export interface Wording {
  /** "undo turn 3" */
  request: string;
  /** "Undid turn 3" */
  done: string;
  /** What to do if that was a mistake. */
  afterwards?: string;
}

type Attempt = (options: UndoOptions) => Promise<Outcome>;

function report(outcome: Outcome, { request, done, afterwards }: Wording): string[] {
  const left = outcome.obstacles.length ? ["Left as it is:", ...obstaclesText(outcome)] : [];
  switch (outcome.verdict) {
    case "refused":
      return [`Cannot ${request}. Nothing was written.`, ...obstaclesText(outcome)];
    case "stale":
      return ["The files changed meanwhile. Nothing was written; try again."];
    case "nothing":
      return [`There is nothing to ${request.split(" ")[0]}.`, ...left];
    default: {
      const files = outcome.files.length ? filesText(outcome) : ["  No file needed writing."];
      const hint = afterwards && !outcome.dryRun ? [paint("dim", afterwards)] : [];
      return [outcome.dryRun ? `This would ${request}:` : `${done}:`, ...files, ...left, ...hint];
    }
  }
}

/** Previews, and asks where there is a choice to make. Nothing if the user declines. */
async function negotiate(
  attempt: Attempt,
  given: UndoOptions,
  wording: Wording,
): Promise<Outcome | undefined> {
  const options = { ...given };
  for (let hasAsked = false; ; hasAsked = true) {
    const preview = await attempt({ ...options, dryRun: true });
    if (preview.verdict === "refused" && preview.remedies.length) {
      const choices = preview.remedies.map(
        (remedy) => `  ${paint("bold", `[${remedy[0]}]`)} ${REMEDIES[remedy]}`,
      );
      print(...report(preview, wording), "", ...choices);
      const key = await askKey("Choose, or press any other key to leave it: ");
      const remedy = preview.remedies.find((name) => name[0] === key);
      if (!remedy) return undefined;
      options[remedy] = true;
      continue;
    }
    const isRunning = preview.running.length > 0;
    if (
      preview.verdict === "done" &&
      !hasAsked &&
      (isRunning || preview.files.some((file) => file.incidental))
    ) {
      print(...report(preview, wording));
      if (isRunning)
        print(
          paint(
            "yellow",
            `Turn ${preview.running.join(", ")} has not ended, so an agent may still be writing.`,
          ),
        );
      if (!["y", "\r"].includes(await askKey("Go on? [Y/n] "))) return undefined;
    }
    return attempt({ ...options, expect: preview.digest });
  }
}

export async function takeBack(
  attempt: Attempt,
  flags: UndoOptions & { json?: boolean },
  wording: Wording,
): Promise<void> {
  const { partial, uncertain, force, dryRun, json } = flags;
  const options = { partial, uncertain, force, dryRun };
  const outcome =
    canAsk() && !json && !dryRun ? await negotiate(attempt, options, wording) : await attempt(options);
  if (outcome?.verdict !== "done") process.exitCode = REFUSED;
  if (!outcome) return print("Nothing was written.");
  if (json) return printJson(outcome);
  const remedies = outcome.verdict === "refused" ? outcome.remedies : [];
  const choices = remedies.map((remedy) => `  --${remedy.padEnd(10)} ${REMEDIES[remedy]}`);
  print(...report(outcome, wording), ...(choices.length ? ["To go on, add one of:", ...choices] : []));
}
