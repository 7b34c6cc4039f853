import { Disposable, EventEmitter, window } from "vscode";
import { checkConnections } from "../actions/set-up.js";
import type { Projects } from "../projects.js";
import { t } from "../strings/index.js";
import { showFailure } from "../wording.js";
import { type Node, rootNode, turnNodes } from "./tree-nodes.js";

/** A click on a row is lost while the tree is being rebuilt, so a burst of changes rebuilds it once. */
const GATHER_MS = 120;

export function showTree(projects: Projects): Disposable {
  const outdated = new EventEmitter<void>();
  let timer: NodeJS.Timeout | undefined;
  function rebuildSoon(): void {
    timer ??= setTimeout(() => {
      timer = undefined;
      outdated.fire();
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
      getChildren: (node) => (node ? node.children?.() : topNodes()),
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
    new Disposable(() => clearTimeout(timer)),
    view.onDidChangeVisibility(({ visible }) => visible && appear().catch(showFailure)),
  );
}
