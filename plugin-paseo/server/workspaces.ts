import { defaultHome, OpenWorkspaces, type Workspace } from "turnback/host";

/** A daemon sees many worktrees come and go, and each open workspace holds file watches. */
const IDLE_MS = 30 * 60_000;

/** Opens workspaces by root, and closes those that nothing has used for a while. */
export class Workspaces {
  private readonly open = new OpenWorkspaces(defaultHome(), true);
  private readonly uses = new Map<string, { count: number; timer?: NodeJS.Timeout }>();

  /** Keeps the workspace open until the function returned is called. */
  hold(root: string): () => void {
    const use = this.uses.get(root) ?? { count: 0 };
    this.uses.set(root, use);
    use.count++;
    clearTimeout(use.timer);
    return () => {
      if (--use.count === 0) use.timer = setTimeout(() => this.open.closeAt(root), IDLE_MS).unref();
    };
  }

  use<Result>(root: string, work: (workspace: Workspace) => Result | Promise<Result>): Promise<Result> {
    const release = this.hold(root);
    return this.open.at(root).then(work).finally(release);
  }

  close(): Promise<void> {
    return this.open.close();
  }
}
