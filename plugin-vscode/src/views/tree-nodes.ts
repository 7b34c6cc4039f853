/** The rows of the tree: roots, turns, files and edits. */
import type { Change, FileSummary, Notice, RedoRequest, Target, TurnSummary } from "turnback/protocol";
import {
  badgesOf,
  cardGroups,
  changeControls,
  controlsOf,
  hasChanges,
  inTreeOrder,
  reveal,
  splitPath,
  statusBadges,
  turnFacts,
  turnNoticeText,
} from "turnback/view";
import { env, ThemeIcon, type TreeItem, TreeItemCollapsibleState } from "vscode";
import { commandFor } from "../commands.js";
import { type Project, TURNS_PER_PAGE } from "../project.js";
import { t } from "../strings/index.js";
import { countsText, joined, labelsOf, mention, oneLine, stacked, timeText } from "../wording.js";
import { showChange } from "./diffs.js";
import { iconOf } from "./icons.js";
import { showFileOfTurn } from "./multi-diff.js";

const { Collapsed, Expanded, None } = TreeItemCollapsibleState;

export interface Node {
  project: Project;
  item: TreeItem;
  children?(): Node[] | Promise<Node[]>;
  turn?: number;
  path?: string;
  /** What Keep and Undo mean on this row. */
  target?: Target;
  redo?: RedoRequest;
}

/** The words that the menus' `when` clauses look for. */
function contextOf(kind: string, controls: Record<string, boolean>): string {
  return [kind, ...Object.keys(controls).filter((name) => controls[name])].join(" ");
}

function editNode(project: Project, turn: number, change: Change, name: string, id: string): Node {
  const item: TreeItem = {
    id: `${id} ${change.id}`,
    label: name,
    description: joined(countsText(change), ...labelsOf(badgesOf(change, t))),
    iconPath: iconOf(change),
    contextValue: contextOf("edit", changeControls(change)),
    command: commandFor(t.showDiff, () => showChange(project, change, joined(t.turn(turn), name))),
  };
  const target = { scope: { kind: "change", id: change.id }, view: change.view } as const;
  return { project, item, path: change.path, target, redo: { turn, edits: change.edits } };
}

async function editNodes(
  project: Project,
  turn: number,
  { path, edits }: FileSummary,
  id: string,
): Promise<Node[]> {
  const nodeOf = async (edit: number, index: number): Promise<Node[]> => {
    const [version] = await project.service.history({ path, before: edit + 1, limit: 1 });
    const { changes } = await project.service.changes({ scope: { kind: "edit", edit } });
    const name = `${index + 1}. ${reveal((version?.edit === edit && version.tool) || t.scope.edit)}`;
    // A rename is two edits and one change.
    const own = changes.filter((change) => change.edits.at(-1) === edit);
    return own.map((change) => editNode(project, turn, change, name, id));
  };
  return (await Promise.all(edits.map(nodeOf))).flat();
}

function fileNode(project: Project, summary: TurnSummary, file: FileSummary, isOutside: boolean): Node {
  const { turn } = summary;
  const { path, from, edits } = file;
  const { folder, name } = splitPath(path);
  const badges = badgesOf(file, t);
  const id = `${project.root} ${turn} ${isOutside} ${path}`;
  const controls = summary.source ? {} : controlsOf(file);
  const item: TreeItem = {
    id,
    label: reveal(name),
    description: joined(countsText(file), reveal(folder.slice(0, -1)), ...labelsOf(badges)),
    tooltip: stacked(reveal(from ? `${from} → ${path}` : path), ...badges.map(({ detail }) => detail)),
    iconPath: iconOf(file),
    contextValue: contextOf("file", controls),
    collapsibleState: edits.length > (from ? 2 : 1) ? Collapsed : None,
    command: commandFor(t.showDiff, () => showFileOfTurn({ project, path }, turn, edits)),
  };
  // By its path, the turn would mean the agent's change to the same file.
  const target: Target = isOutside
    ? { scope: { kind: "change", id: edits.join() } }
    : { scope: { kind: "turn", turn }, path };
  const children = () => editNodes(project, turn, file, id);
  return { project, item, path, target, redo: { turn, path }, children };
}

/** A click copies the command that recovers it. */
function noticeNode(project: Project, notice: Notice): Node {
  const { command } = notice;
  const label = turnNoticeText(notice, t);
  const copy = (text: string) => env.clipboard.writeText(text).then(() => mention(t.notice.commandCopied));
  const item: TreeItem = {
    label,
    description: command && reveal(command),
    tooltip: stacked(t.beyondUndo, label, command),
    iconPath: new ThemeIcon("warning"),
    command: command ? commandFor(t.copyCommand, () => copy(command)) : undefined,
  };
  return { project, item };
}

function turnChildren(project: Project, summary: TurnSummary): Node[] {
  const { turn, gaps, outside, notices = [] } = summary;
  const { own, fromGit, ignored } = cardGroups(summary);
  const nodesOf = (listed: FileSummary[]): Node[] =>
    inTreeOrder(listed).map((file) => fileNode(project, summary, file, listed === outside));
  function folded(listed: FileSummary[], icon: string, label: string, tooltip?: string): Node[] {
    const id = `${project.root} ${turn} ${icon}`;
    const item = { id, label, tooltip, iconPath: new ThemeIcon(icon), collapsibleState: Collapsed };
    return listed.length ? [{ project, item, children: () => nodesOf(listed) }] : [];
  }
  return [
    ...gaps.map((gap) => ({ project, item: { label: t.gap[gap], iconPath: new ThemeIcon("warning") } })),
    ...notices.map((notice) => noticeNode(project, notice)),
    ...nodesOf(own),
    ...folded(fromGit, "git-branch", t.fromGit(fromGit.length)),
    ...folded(ignored, "eye-closed", t.ignoredFiles(ignored.length)),
    ...folded(outside, "account", t.outsideHeading, t.outsideNote),
  ];
}

function turnNode(project: Project, summary: TurnSummary): Node {
  const { turn, status, source, prompt, agent, startedAt } = summary;
  const keep = !source && controlsOf(summary).keep;
  const controls = source ? {} : { ...controlsOf(summary), undo: summary.undoable, restore: true };
  const item: TreeItem = {
    id: `${project.root} ${turn}`,
    label: t.turn(turn),
    description: joined(
      countsText(summary),
      ...labelsOf(statusBadges(status, t, summary.finished)),
      reveal(oneLine(prompt)),
    ),
    tooltip: stacked(prompt.slice(0, 2000), joined(agent, timeText(startedAt), turnFacts(summary, t))),
    iconPath: iconOf(summary),
    contextValue: contextOf("turn", controls),
    collapsibleState: keep || summary.notices?.length ? Expanded : Collapsed,
  };
  const children = () => turnChildren(project, summary);
  return { project, item, turn, target: { scope: { kind: "turn", turn } }, redo: { turn }, children };
}

/** Newest first. Earlier turns are fetched when the last row is opened. */
export function turnNodes(project: Project, turns: TurnSummary[]): Node[] {
  const nodes = turns
    .filter(hasChanges)
    .map((turn) => turnNode(project, turn))
    .reverse();
  const before = turns[0]?.turn;
  if (turns.length < TURNS_PER_PAGE || before === 1) return nodes;
  const older: Node = {
    project,
    item: { id: `${project.root} before ${before}`, label: t.older, collapsibleState: Collapsed },
    children: async () => turnNodes(project, await project.service.log({ before, limit: TURNS_PER_PAGE })),
  };
  return [...nodes, older];
}

export function rootNode(project: Project): Node {
  const { root, name } = project;
  const item = {
    id: root,
    label: reveal(name),
    tooltip: root,
    iconPath: new ThemeIcon("root-folder"),
    collapsibleState: Expanded,
  };
  return { project, item, children: () => turnNodes(project, project.turns) };
}
