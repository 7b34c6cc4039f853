import { engine } from "../engine/engine.js";
import type { Recorded } from "../recorder/looker.js";
import type { Workspace } from "../workspace.js";
import { ask } from "./ask.js";

/** The `[sha256: …]` text to add to a file tool's result, given what recording its `callEnd` answered. */
export function versionNote(workspace: Workspace, { versions }: Recorded): string | undefined {
  return versions.length
    ? ask(workspace, undefined, (host) => engine().versionNote(versions, host))
    : undefined;
}
