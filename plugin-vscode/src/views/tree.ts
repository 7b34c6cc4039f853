import { Disposable, window } from "vscode";
import type { Projects } from "../projects.js";
import { t } from "../strings/index.js";
import { showFailure } from "../wording.js";
import { type Node, rootNode, turnNodes } from "./tree-nodes.js";

export function showTree(projects: Projects): Disposable {
  async function topNodes(): Promise<Node[]> {
    await projects.ready;
    const { all } = projects;
    return all.length > 1 ? all.map(rootNode) : all.flatMap((project) => turnNodes(project, project.turns));
  }

  const view = window.createTreeView<Node>("turnback.turns", {
    showCollapseAll: true,
    treeDataProvider: {
      onDidChangeTreeData: projects.onDidChange,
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

  return Disposable.from(
    view,
    projects.onDidChange(showSummary),
    view.onDidChangeVisibility(({ visible }) => visible && projects.catchUp().catch(showFailure)),
  );
}
