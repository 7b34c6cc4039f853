import { openWorkspace, type Workspace } from "./workspace.js";

/** The workspaces that one process has open, by root. */
export class OpenWorkspaces {
  private readonly open = new Map<string, Workspace>();

  constructor(
    private readonly home: string,
    private readonly resident: boolean,
  ) {}

  /** Rejects if there is no store, and none can be made. */
  async at(root: string): Promise<Workspace> {
    const workspace =
      this.open.get(root) ?? openWorkspace(root, { home: this.home, resident: this.resident, exact: true });
    this.open.set(root, workspace);
    workspace.engine.ask("reopen");
    return workspace;
  }

  closeAt(root: string): void {
    this.open
      .get(root)
      ?.close()
      .catch(() => {});
    this.open.delete(root);
  }

  async close(): Promise<void> {
    await Promise.allSettled([...this.open.values()].map((workspace) => workspace.close()));
  }
}
