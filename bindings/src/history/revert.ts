import { engine } from "../engine/engine.js";
import type { Owner } from "../review/undoer.js";
import type { Store } from "../store/store.js";
import type { Workspace } from "../workspace.js";
import { askInOrder } from "./ask.js";
import type { ToolContext } from "./tools.js";

/** The running turn that asked: its latest call is of this tool, or else it is the given session's. */
function caller({ db, ledger }: Store, { session }: ToolContext): Owner | undefined {
  const running = ledger.running(Date.now()).filter((turn) => (session ?? turn.session) === turn.session);
  const sql = `SELECT max(id) FROM calls WHERE turn = ? AND data ->> 'tool' LIKE '%revert_file'`;
  const owners = running.map(({ turn }) => ({ turn, call: db.value<number>(sql, turn) }));
  const latest = owners.sort((one, other) => (one.call ?? 0) - (other.call ?? 0)).at(-1);
  return latest?.call || session ? latest : undefined;
}

/** A revert that no turn asked for is a turn of its own, so that `undo` takes it back like any other. */
function ownTurn({ ledger }: Store, prompt: string): Owner {
  const [turn, now] = [ledger.next("turns"), Date.now()];
  const names = { session: "revert", agent: "turnback", key: undefined, source: undefined };
  ledger.saveTurn({ turn, ...names, prompt, startedAt: now, endedAt: now, interrupted: false, gaps: [] });
  return { turn, call: undefined };
}

export async function revertFile(workspace: Workspace, args: unknown, context: ToolContext): Promise<string> {
  const { store } = workspace.site;
  const { path, state, target, report } = await askInOrder(workspace, context.cwd, (host) =>
    engine().prepareRevert(args, host),
  );
  await context.beforeWrite?.(path);
  const owner = (): Owner =>
    (!context.byUser && caller(store, context)) || ownTurn(store, `Revert ${target}`);
  const { verdict, obstacles } = await workspace.undoer.revert(path, state, owner);
  if (verdict === "nothing") return `No need to revert ${target}: the file has those contents.\n${report}`;
  if (verdict === "done" && state.kind === "file")
    return `Reverted ${target}. [sha256: ${state.hash}]\n${report}`;
  const why =
    obstacles[0]?.reason === "uncaptured"
      ? "what is on disk is too large or unreadable, so it could not be saved first"
      : "a link or a file stands where a folder above it should be";
  throw new Error(`Cannot revert ${target}: ${why}. Nothing was written.`);
}
