import { statSync } from "node:fs";
import { join } from "node:path";
import { DATABASE_FILE, storeFolder } from "../store/location.js";
import type { Workspace } from "../workspace.js";

/** The workspaces that one process has open, by root. */
export class OpenWorkspaces {
  private readonly open = new Map<string, { workspace: Workspace; database: number | undefined }>();

  constructor(
    private readonly home: string,
    private readonly resident: boolean,
  ) {}

  /** Opens anew if the store was removed meanwhile, or events would go to a file that no one can read. */
  async at(root: string): Promise<Workspace> {
    // A standby hook that has nothing to do never loads the recorder.
    const { openWorkspace } = await import("../workspace.js");
    const file = join(storeFolder(this.home, root), DATABASE_FILE);
    const identity = (): number | undefined => statSync(file, { throwIfNoEntry: false })?.ino;
    const known = this.open.get(root);
    if (known && known.database === identity()) return known.workspace;
    this.closeAt(root);
    const workspace = openWorkspace(root, { home: this.home, resident: this.resident, exact: true });
    this.open.set(root, { workspace, database: identity() });
    return workspace;
  }

  closeAt(root: string): void {
    this.open
      .get(root)
      ?.workspace.close()
      .catch(() => {});
    this.open.delete(root);
  }

  async close(): Promise<void> {
    await Promise.allSettled([...this.open.values()].map(({ workspace }) => workspace.close()));
  }
}
