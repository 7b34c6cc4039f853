import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type Command, InvalidArgumentError } from "commander";
import { importSessions } from "../../import/import-sessions.js";
import type { ImportedSession, ImportReport } from "../../import/report.js";
import { findRoot } from "../../root.js";
import { timeText } from "../../time.js";
import { openWorkspace } from "../../workspace.js";
import { recordedRoot } from "../context.js";
import { Refusal } from "../exit.js";
import { keepMemoryLow } from "../memory.js";
import { paint, plain, plural, print, printJson, progressBar, warn } from "../terminal.js";
import { promptText } from "../turn-text.js";

const MIB = 1 << 20;
const FILES_PER_SESSION = 8;

interface Options {
  dryRun?: boolean;
  only?: string;
  since?: number;
  git: boolean;
  json?: boolean;
}

/** A bare date means its start in the local time zone, as the log shows times. */
function date(text: string): number {
  const [, day, time] = /^(\d{4}-\d\d-\d\d)(?:[T ](.+))?$/.exec(text) ?? [];
  const at = Date.parse(`${day}T${time ?? "00:00"}`);
  if (Number.isNaN(at) || new Date(`${day}`).toISOString().slice(0, 10) !== day) {
    throw new InvalidArgumentError("It must be a date such as 2026-03-31 or 2026-03-31T14:00.");
  }
  return at;
}

function sessionText({
  agent,
  session,
  prompt,
  startedAt,
  turns,
  fromGit,
  files,
}: ImportedSession): string[] {
  const size = `${plural(turns, "turn")}${fromGit ? ` (${fromGit} from git)` : ""}, ${plural(files.length, "file")}`;
  const more = files.length > FILES_PER_SESSION ? [`${files.length - FILES_PER_SESSION} more`] : [];
  return [
    `${paint("bold", plain(session))}  ${size}  ${paint("dim", `${agent} · ${timeText(startedAt)}`)}`,
    ...(prompt ? [`  ${paint("cyan", promptText(prompt))}`] : []),
    ...(files.length ? [`  ${plain([...files.slice(0, FILES_PER_SESSION), ...more].join(", "))}`] : []),
    "",
  ];
}

function reportText(
  { logs, sessions, known, running }: ImportReport,
  root: string,
  dryRun = false,
): string[] {
  const turns = sessions.reduce((sum, session) => sum + session.turns, 0);
  const amount = `${plural(turns, "turn")} from ${plural(sessions.length, "session")}`;
  const outcome = dryRun ? `Would import ${amount}. Nothing was stored.` : `Imported ${amount}, read-only.`;
  if (!logs) return [`Found no DSH, Claude Code or Codex session that began in ${plain(root)}.`];
  return [
    ...sessions.flatMap(sessionText),
    turns ? outcome : "Nothing new to import.",
    ...(known ? [`Already recorded or imported: ${plural(known, "turn")}.`] : []),
    ...(running ? [`Still running, so left for later: ${plural(running, "turn")}.`] : []),
  ];
}

async function run(logs: string[], { dryRun, only, since, git, json }: Options): Promise<void> {
  const missing = logs.find((log) => !existsSync(log));
  if (missing) throw new Error(`There is no ${missing}.`);
  keepMemoryLow();
  const recorded = recordedRoot();
  const root = recorded ?? findRoot(process.cwd());
  // A dry run must not leave a store where there was none.
  const home = dryRun && !recorded ? mkdtempSync(join(tmpdir(), "turnback-")) : undefined;
  const workspace = openWorkspace(root, { exact: true, home });
  const progress = progressBar("Reading logs, in MiB");
  try {
    const report = await importSessions(workspace, {
      logs: logs.length ? logs : undefined,
      session: only,
      since,
      git,
      dryRun,
      onProgress: (done, total) => progress(Math.ceil(done / MIB), Math.ceil(total / MIB)),
    });
    for (const { log, line, problem } of report.problems)
      warn(`Skipped ${log}${line ? `:${line}` : ""}: ${problem}.`);
    const unlisted = report.problemCount - report.problems.length;
    if (unlisted) warn(`Skipped ${unlisted} more.`);
    if (only !== undefined && !report.logs) throw new Refusal(`No session ${only} began in ${root}.`);
    if (json) printJson(report);
    else print(...reportText(report, root, dryRun));
  } finally {
    await workspace.close();
    if (home) rmSync(home, { recursive: true, force: true, maxRetries: 3 });
  }
}

export function addImport(program: Command): void {
  program
    .command("import")
    .description("add earlier turns, read-only, from the logs of DSH, Claude Code and Codex")
    .argument("[logs...]", "logs or folders to read in place of the agents' own folders")
    .option("--dry-run", "say what would be imported, and store nothing")
    .option("--only <id>", "only this session")
    .option("--since <date>", "only turns from this date on", date)
    .option("--no-git", "do not show commits for turns whose logs tell of no edits")
    .option("--json", "print the report")
    .action(run);
}
