import { Disposable, EventEmitter, window } from "vscode";
import { checkConnections } from "../actions/set-up.js";
import type { Projects } from "../projects.js";
import { t } from "../strings/index.js";
import { showFailure } from "../wording.js";
import { type Node, rootNode, turnNodes } from "./tree-nodes.js";

/** A click on a row is lost while the tree is being rebuilt, so a burst of changes rebuilds it once. */
const GATHER_MS = 120;
/** VS Code asks for a level at a time. A rebuild between two of them can leave an open row empty. */
const WALK_MS = 400;

export function showTree(projects: Projects): Disposable {
  const outdated = new EventEmitter<void>();
  let timer: NodeJS.Timeout | undefined;
  let askedAt = 0;
  function cancelRebuild(): void {
    clearTimeout(timer);
    timer = undefined;
  }
  function rebuildSoon(): void {
    timer ??= setTimeout(() => {
      timer = undefined;
      if (Date.now() - askedAt < WALK_MS) rebuildSoon();
      else outdated.fire();
    }, GATHER_MS);
  }

  async function topNodes(): Promise<Node[]> {
    await projects.ready;
    const { all } = projects;
    return all.length > 1 ? all.map(rootNode) : all.flatMap((project) => turnNodes(project, project.turns));
  }

  const view = window.createTreeView<Node>("turnback.turns", {
    showCollapseAll: true,
    treeDataProvider: {
      onDidChangeTreeData: outdated.event,
      getTreeItem: ({ item }) => item,
      getChildren(node) {
        askedAt = Date.now();
        if (node) return node.children?.();
        cancelRebuild();
        return topNodes();
      },
    },
  });

  function showSummary(): void {
    const value = projects.pendingFiles().length;
    view.badge = { value, tooltip: t.editor.toReview(t.files(value)) };
    const error = projects.all.find((project) => project.error)?.error;
    view.message = error && t.failed(error);
  }

  async function appear(): Promise<void> {
    await projects.ready;
    await projects.catchUp();
    if ((await topNodes()).length === 0) await checkConnections(projects.backend);
  }

  return Disposable.from(
    view,
    projects.onDidChange(showSummary),
    projects.onDidChange(rebuildSoon),
    new Disposable(cancelRebuild),
    view.onDidChangeVisibility(({ visible }) => visible && appear().catch(showFailure)),
  );
}
