import type { Blame } from "../../generated/engine.js";
import { engine } from "../engine/engine.js";
import type { Workspace } from "../workspace.js";
import { askInOrder } from "./ask.js";

export type { Blame, BlameRun, Origin } from "../../generated/engine.js";

/** The turn and prompt behind each line of a file as it is on disk. Rejects for a private or binary file. */
export function why(workspace: Workspace, path: string, cwd?: string): Promise<Blame> {
  return askInOrder(workspace, cwd, (host) => engine().blame(path, host));
}
