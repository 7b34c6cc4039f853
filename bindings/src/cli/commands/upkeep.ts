import type { Command } from "commander";
import { bytesInUse } from "../../upkeep/caps.js";
import { pathMeant, withHistory } from "../context.js";
import { Refusal } from "../exit.js";
import { mebibytes, plain, plural, print } from "../terminal.js";

function gc(): Promise<void> {
  return withHistory(async (workspace) => {
    const before = bytesInUse(workspace.site.store);
    const { droppedThrough, droppedImported, removedStores } = await workspace.collect();
    if (droppedImported)
      print(
        `Dropped the oldest ${plural(droppedImported, "imported turn")}, to keep the history under its cap.`,
      );
    if (droppedThrough)
      print(`Dropped the turns up to ${droppedThrough}, to keep the history under its cap.`);
    if (removedStores)
      print(
        `Removed the ${plural(removedStores, "store")} of other workspaces, to keep all under their cap.`,
      );
    print(`The store took ${mebibytes(before)}, and takes ${mebibytes(bytesInUse(workspace.site.store))}.`);
  });
}

function forget(typed: string): Promise<void> {
  return withHistory(async (workspace) => {
    const path = pathMeant(workspace, typed);
    if (!path) throw new Error(`To forget the whole workspace, remove ${workspace.site.store.folder}`);
    const { edits, versions, sharedWith } = await workspace.forget(path);
    if (!edits && !versions) throw new Refusal(`The history holds nothing of ${path}.`);
    print(
      `Erased ${plural(edits, "edit")} and ${plural(versions, "version")} of ${plain(path)}. The file itself is untouched.`,
    );
    if (sharedWith.length)
      print(
        `Some of the same bytes stay in the history of: ${sharedWith.slice(0, 10).map(plain).join(", ")}`,
      );
  });
}

export function addUpkeep(program: Command): void {
  program
    .command("forget")
    .description("erase a file's or folder's history for good")
    .argument("<path>")
    .action(forget);
  program.command("gc").description("apply the size caps now, and free unused space").action(gc);
}
