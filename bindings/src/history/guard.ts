import { homedir } from "node:os";
import { resolve } from "node:path";
import { parsing } from "../engine/parsers.js";
import type { Workspace } from "../workspace.js";

/**
 * What to tell the model if a shell command would rewrite source files in place; nothing if it may run.
 * Ask only while the `shellGuard` setting is on.
 */
export function shellDenial(workspace: Workspace, command: string, cwd = workspace.root): string | undefined {
  const { root, site } = workspace;
  // The root has its links resolved, so the folder must too.
  const folder = resolve(root, site.disk.reachedBy(cwd).at(-1) ?? "");
  return parsing((module) => module.shellDenial({ command, cwd: folder, root, home: homedir() }));
}
