import type { HistoryHost } from "../../generated/engine.js";
import type { Matcher } from "../../generated/parsers.js";
import { parsers } from "../engine/parsers.js";
import { isPrivate } from "../recorder/reclassify.js";
import { timeText } from "../time.js";
import type { Workspace } from "../workspace.js";
import { pathMeant } from "./path-meant.js";
import { Runs } from "./runs.js";
import { SyntaxChecks } from "./syntax.js";
import { outlineOf, selectVersions } from "./timeline.js";

/** Lets the core put a question to the workspace. Relative paths start from `cwd`. */
export function ask<Answer>(
  workspace: Workspace,
  cwd: string | undefined,
  question: (host: HistoryHost) => Answer,
): Answer {
  const { store } = workspace.site;
  const { db } = store;
  const plans = workspace.undoer.planHost();
  const checks = new SyntaxChecks(store);
  const runs = new Runs(store);
  let matcher: Matcher | undefined;
  const matcherFor = (query: string, regex: boolean): Matcher => {
    matcher ??= new (parsers().Matcher)({ query, regex });
    return matcher;
  };
  try {
    const answer = question({
      ...plans,
      state: (path) => workspace.recorder.exclusively(() => workspace.undoer.planHost().state(path)),
      versions: (filter) => selectVersions(db, filter),
      outline: (path) => outlineOf(db, path),
      run: (path, from, to) => runs.read(path, from, to),
      pathAfter: (path) => db.value("SELECT min(path) FROM timeline WHERE path > ?", path),
      locate: (typed) => pathMeant(workspace, typed, cwd),
      isPrivate: (path) => isPrivate(workspace.site, path),
      turn: (turn) => store.ledger.turn(turn),
      call: (call) => db.record("SELECT data FROM calls WHERE id = ?", call),
      syntax: (path, hash) => checks.of(path, hash),
      find: (query, regex, text) => matcherFor(query, regex).find(text),
      isByLine: (query, regex) => matcherFor(query, regex).isByLine(),
      clock: timeText,
    });
    checks.save();
    return answer;
  } finally {
    matcher?.free();
    runs.close();
  }
}

/** The same, once the events given so far are in the record. */
export function askInOrder<Answer>(...args: Parameters<typeof ask<Answer>>): Promise<Answer> {
  return args[0].recorder.inOrder(() => ask(...args));
}
