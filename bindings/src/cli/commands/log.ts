import { dirname } from "node:path";
import type { Command } from "commander";
import type { TurnSummary } from "../../protocol.js";
import { findFormerRoot } from "../../root.js";
import type { Workspace } from "../../workspace.js";
import { NO_HISTORY, positiveInteger, recordedRoot, turnMeant, withHistory } from "../context.js";
import { paint, plain, print, printJson, warn } from "../terminal.js";
import { fileText, turnHeading, turnText } from "../turn-text.js";

const FILES_PER_TURN = 30;

interface Options {
  json?: boolean;
  limit?: number;
  session?: string;
}

/** One turn, edit by edit. */
async function editsText(workspace: Workspace, turn: TurnSummary): Promise<string[]> {
  const lines = turnHeading(turn);
  const { db, ledger } = workspace.site.store;
  const calls = db.rows<{ key: string; tool: string }>(
    "SELECT key, data ->> 'tool' AS tool FROM calls WHERE turn = ? ORDER BY id",
    turn.turn,
  );
  const shown = new Set<number>();
  for (const { key, tool } of calls) {
    const { changes } = await workspace.review.changes({
      scope: { kind: "call", session: turn.session, key },
    });
    if (changes.length) lines.push(`  ${paint("bold", plain(tool))}`);
    for (const change of changes) {
      lines.push(`    ${paint("dim", `edit ${change.edits.at(-1)}`)}  ${fileText(change)}`);
      for (const edit of change.edits) shown.add(edit);
    }
  }
  for (const { id } of ledger.edits("turn = ?", turn.turn).filter(({ id }) => !shown.has(id))) {
    const { changes } = await workspace.review.changes({ scope: { kind: "change", id: String(id) } });
    lines.push(...changes.map((change) => `  ${paint("dim", `edit ${id}`)}  ${fileText(change)}`));
  }
  return lines;
}

async function log(number: number | undefined, { json, limit, session }: Options): Promise<void> {
  if (!recordedRoot() && number === undefined) return json ? printJson([]) : print(NO_HISTORY);
  await withHistory(async (workspace) => {
    if (number !== undefined) {
      const turn = await turnMeant(workspace, number);
      return json ? printJson([turn]) : print((await editsText(workspace, turn)).join("\n"));
    }
    const turns = await workspace.review.log({ limit, session });
    const { droppedThrough } = await workspace.review.status({});
    const former = findFormerRoot(process.cwd(), workspace.root, workspace.home);
    if (former) {
      warn(
        `${former} has an earlier history, from before it lay in this repository. ` +
          `To use that one, set GIT_CEILING_DIRECTORIES to ${dirname(former)} for the command.`,
      );
    }
    const dropped = `Turns up to ${droppedThrough} were dropped to keep the history under its size cap.`;
    if (json) {
      if (droppedThrough) warn(dropped);
      return printJson(turns);
    }
    if (droppedThrough) print(paint("dim", dropped), "");
    const none = session === undefined ? "No turns yet." : `No turn belongs to a session ${plain(session)}.`;
    print(turns.map((turn) => turnText(turn, FILES_PER_TURN).join("\n")).join("\n\n") || none);
  });
}

export function addLog(program: Command): void {
  program
    .command("log")
    .description("list the turns and the files they changed, oldest first")
    .argument("[turn]", "list this turn's edits, with their numbers", positiveInteger)
    .option("-n, --limit <count>", "only the latest so many turns", positiveInteger)
    .option("--session <id>", "only this session's turns")
    .option("--json", "print an array of turns")
    .action(log);
}
