import { spellName } from "../disk/disk.js";
import type { Git } from "../disk/git.js";
import { engine } from "../engine/engine.js";
import type { Site } from "../recorder/site.js";

const fieldsOf = (output: Buffer | undefined): string[] =>
  (output?.toString("latin1").split("\0") ?? []).map((field) => spellName(Buffer.from(field, "latin1")));

/** The paths that the next commit would take: the staged ones or, if there are none, all that differ. */
function pathsToCommit(git: Git): string[] {
  const status = git.run(["status", "--porcelain", "-z", "--no-renames", "--untracked-files=all"]);
  const entries = fieldsOf(status).filter(Boolean);
  const staged = entries.filter((entry) => !/^[ ?]/.test(entry));
  return (staged.length ? staged : entries).map((entry) => entry.slice(3));
}

/** When each path was last committed, for those committed since the given time. */
function commitTimes(git: Git, since: number): Map<string, number> {
  const range = `--max-age=${Math.floor(since / 1000) - 1}`;
  // No path starts with a slash, so that marks a commit.
  const format = ["-z", "--name-only", "--no-renames", "--no-show-signature", "--format=format:%x00/%ct%x00"];
  const times = new Map<string, number>();
  let at = 0;
  let isFirstPath = false;
  for (const field of fieldsOf(git.run(["log", range, ...format]))) {
    const path = isFirstPath ? field.replace(/^\n/, "") : field;
    isFirstPath = field.startsWith("/");
    if (isFirstPath) at = Number(field.slice(1)) * 1000;
    else times.set(path, Math.max(at, times.get(path) ?? 0));
  }
  return times;
}

export function draftCommitMessage({ git, store: { ledger } }: Site): string | undefined {
  const paths = pathsToCommit(git);
  const edits = ledger.edits("path IN (SELECT value FROM json_each(?))", JSON.stringify(paths));
  if (!edits[0]) return undefined;
  const times = commitTimes(git, edits[0].at);
  const turns = [...new Set(edits.map(({ turn }) => turn ?? 0))].flatMap((turn) => ledger.turn(turn) ?? []);
  const uncommitted = paths.map((path) => ({ path, committedAt: times.get(path) }));
  return engine().commitMessage(turns, edits, uncommitted);
}
