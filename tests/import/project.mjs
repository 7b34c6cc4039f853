import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { importSessions } from "turnback/host";
import { fixtureLog, jsonLines } from "../support/agent-logs.mjs";
import { scratch } from "../support/scratch.mjs";

const LETTERS = { created: "A", modified: "M", deleted: "D", renamed: "R" };

/** A turn's files in short, such as `M a.txt +1 -1`, with `?` where a side is not known. */
export const filesOf = ({ files }) =>
  files.map(
    ({ kind, from, path, added, removed, content }) =>
      `${LETTERS[kind]} ${from ? `${from} > ` : ""}${path} +${added} -${removed}${content === "uncaptured" ? " ?" : ""}`,
  );

/** A scratch project whose agents keep their logs in `logs`, each in a folder of its name. */
export function importing(t, files) {
  const project = scratch(t, files);
  const logs = join(project.folder, "logs");
  mkdirSync(logs);
  const [DSH_HOME, CLAUDE_CONFIG_DIR, CODEX_HOME] = ["dsh", "claude", "codex"].map((name) =>
    join(logs, name),
  );
  Object.assign(project.env, { DSH_HOME, CLAUDE_CONFIG_DIR, CODEX_HOME });
  let opened;
  const host = () => {
    opened ??= project.host();
    return opened;
  };
  const put = (path, content) => {
    mkdirSync(dirname(join(logs, path)), { recursive: true });
    writeFileSync(join(logs, path), Array.isArray(content) ? jsonLines(content) : content);
    return join(logs, path);
  };
  return {
    ...project,
    logs,
    host,
    put,
    fixture: (name) => fixtureLog(name, project.root),
    putFixture: (name, path = `${name}.jsonl`) => put(path, fixtureLog(name, project.root)),
    import: (options) => importSessions(host().workspace, { logs: [logs], ...options }),
    turns: (request = {}) => host().review.log(request),
    /** Imports, and gives the files of every turn in the history. */
    async imported(options) {
      assert.deepEqual((await this.import(options)).problems, []);
      return (await this.turns()).map(filesOf);
    },
  };
}
