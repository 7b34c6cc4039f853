import { Command, CommanderError } from "commander";
import { version } from "../../../package.json";
import { hasCode, messageOf } from "../errors.js";
import { addBisect } from "./commands/bisect.js";
import { addConfig } from "./commands/config.js";
import { addDiff } from "./commands/diff.js";
import { addDoctor } from "./commands/doctor.js";
import { addExport } from "./commands/export.js";
import { addHook } from "./commands/hook.js";
import { addImport } from "./commands/import.js";
import { addInstall } from "./commands/install.js";
import { addKeep } from "./commands/keep.js";
import { addLog } from "./commands/log.js";
import { addMcp } from "./commands/mcp.js";
import { addReview } from "./commands/review.js";
import { addRun } from "./commands/run.js";
import { addRedo, addRestore, addUndo } from "./commands/undo.js";
import { addUpkeep } from "./commands/upkeep.js";
import { addVersionCommands } from "./commands/versions.js";
import { addWhy } from "./commands/why.js";
import { FAILED, REFUSED, Refusal } from "./exit.js";
import { warn } from "./terminal.js";

/** In the order of `--help`. */
const COMMANDS: ((program: Command) => void)[] = [
  addInstall,
  addRun,
  addLog,
  addDiff,
  addUndo,
  addRestore,
  addRedo,
  addKeep,
  addReview,
  addExport,
  addWhy,
  addBisect,
  addVersionCommands,
  addUpkeep,
  addImport,
  addConfig,
  addDoctor,
  addMcp,
  addHook,
];

const FOOTER = `
With no TURN, a command means the latest turn that has changes not yet undone.
Exit status: 0 done; 1 refused, with nothing written; 2 bad usage or failure.`;

export async function main(args: string[]): Promise<void> {
  // `turnback log | head` is not a failure.
  process.stdout.on("error", (error) => process.exit(hasCode(error, "EPIPE") ? 0 : FAILED));
  const program = new Command("turnback")
    .description("The undo for coding agents: see what each turn changed, and take any of it back.")
    .version(version)
    .enablePositionalOptions()
    .showHelpAfterError("Run it with --help for usage.")
    .addHelpText("after", FOOTER)
    .exitOverride();
  for (const add of COMMANDS) add(program);
  try {
    await program.parseAsync(args, { from: "user" });
  } catch (error) {
    if (error instanceof CommanderError) {
      process.exitCode = error.exitCode && FAILED;
      return;
    }
    // An undo can remove the very folder that it was run in.
    const isAdrift = hasCode(error, "ENOENT") && (error as NodeJS.ErrnoException).syscall === "uv_cwd";
    warn(isAdrift ? "The current folder no longer exists. Change to one that does." : messageOf(error));
    process.exitCode = error instanceof Refusal ? REFUSED : FAILED;
  }
}
