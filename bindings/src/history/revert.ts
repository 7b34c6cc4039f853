import { engine } from "../engine/engine.js";
import type { Owner } from "../review/undoer.js";
import type { Store } from "../store/store.js";
import type { Workspace } from "../workspace.js";
import { askInOrder } from "./ask.js";
import type { ToolContext } from "./tools.js";

function caller({ db, ledger }: Store, context: ToolContext): Owner | undefined {
  const sql = `SELECT max(id) FROM calls
    WHERE turn = ? AND data ->> 'tool' LIKE '%revert_file' AND NOT EXISTS (SELECT 1 FROM edits WHERE call = calls.id)`;
  const running = ledger
    .running(Date.now())
    .map(({ turn, session }) => ({ turn, session, call: db.value<number>(sql, turn) }));
  const asking = engine().revertCaller(running, context.session);
  return asking && { turn: asking.turn, call: asking.call };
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
  const revert = await askInOrder(workspace, context.cwd, (host) => engine().prepareRevert(args, host));
  await context.beforeWrite?.(revert.path);
  const owner = (): Owner =>
    (!context.byUser && caller(store, context)) || ownTurn(store, `Revert ${revert.target}`);
  return engine().revertAnswer(revert, await workspace.undoer.revert(revert.path, revert.state, owner));
}
