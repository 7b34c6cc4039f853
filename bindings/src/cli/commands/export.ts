import { writeFileSync } from "node:fs";
import type { Command } from "commander";
import { pageScript } from "../../web/assets.js";
import { htmlPage } from "../../web/html.js";
import { snapshotOf } from "../../web/snapshot.js";
import { positiveInteger, turnMeant, withHistory } from "../context.js";
import { plain, plural, print } from "../terminal.js";

interface Options {
  output: string;
  session?: boolean;
}

function exportPage(number: number | undefined, options: Options): Promise<void> {
  return withHistory(async (workspace) => {
    const { turn, session } = await turnMeant(workspace, number);
    const snapshot = await snapshotOf(workspace.review, options.session ? { session } : { turn });
    writeFileSync(options.output, htmlPage({ script: pageScript("exported"), data: snapshot }));
    const { turns, withheld } = snapshot;
    print(
      `Exported ${options.session ? plural(turns.length, "turn") : `turn ${turn}`} to ${plain(options.output)}.`,
      "It holds the prompts, and each changed file whole, before and after.",
      ...withheld.map(
        (path) => `Left out the contents of ${plain(path)}, which is private or a copy of a private file.`,
      ),
    );
  });
}

export function addExport(program: Command): void {
  program
    .command("export")
    .description("write a turn or its session as one HTML file that needs no network")
    .argument("[turn]", "the turn's number", positiveInteger)
    .requiredOption("-o, --output <file>", "the file to write")
    .option("--session", "the turn's whole session")
    .action(exportPage);
}
