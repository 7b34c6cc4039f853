/** What a command works on: the workspace here, and the turn meant. */
import { InvalidArgumentError } from "commander";
import { pathMeant as pathMeantFrom } from "../history/path-meant.js";
import type { TurnSummary } from "../protocol.js";
import { latestOpenTurn } from "../review/latest.js";
import { findRecordedRoot } from "../root.js";
import { defaultHome } from "../store/location.js";
import { openWorkspace, type Workspace } from "../workspace.js";
import { Refusal } from "./exit.js";

export const NO_HISTORY =
  "Nothing has been recorded here. Start with `turnback install claude-code`, `turnback install codex` or `turnback run -- COMMAND`.";

export function recordedRoot(): string | undefined {
  return findRecordedRoot(process.cwd(), defaultHome());
}

/** Runs `work` on this folder's history, with what interrupted calls changed listed in it. Creates no store. */
export async function withHistory<Result>(
  work: (workspace: Workspace) => Result | Promise<Result>,
): Promise<Result> {
  const root = recordedRoot();
  if (!root) throw new Refusal(NO_HISTORY);
  const workspace = openWorkspace(root, { exact: true });
  try {
    await workspace.catchUp();
    return await work(workspace);
  } finally {
    await workspace.close();
  }
}

export function positiveInteger(text: string): number {
  if (!/^[1-9]\d{0,8}$/.test(text)) throw new InvalidArgumentError("It must be a whole number from 1 up.");
  return Number(text);
}

/** The turn with this number or, with none, the latest that has changes, to `path` if given, not yet undone. */
export async function turnMeant(
  workspace: Workspace,
  number: number | undefined,
  path?: string,
): Promise<TurnSummary> {
  if (number !== undefined) workspace.site.store.ledger.existing(number);
  const [turn] =
    number === undefined
      ? [await latestOpenTurn(workspace.review, path)]
      : await workspace.review.log({ turn: number });
  if (!turn) throw new Refusal(`No turn has changes${path ? ` to ${path}` : ""} that are not yet undone.`);
  return turn;
}

export function pathMeant(workspace: Workspace, typed: string): string {
  return pathMeantFrom(workspace, typed, process.cwd());
}
