import type { ChildProcess } from "node:child_process";
import { join } from "node:path";
import type { Trial } from "../../generated/engine.js";
import type { Scratch } from "../history/scratch.js";
import { cannotRun } from "./cannot-run.js";

/** As for `git bisect run`. */
export const CANNOT_TELL = 125;

/** Runs the command in bisect's copy, with its output on stderr. A signal ends it, and the search. */
export class TrialRunner {
  private child: ChildProcess | undefined;
  private isInterrupted = false;
  private hasRun = false;

  constructor(
    private readonly command: string[],
    private readonly folder: string,
  ) {
    for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
      process.on(signal, () => {
        this.isInterrupted = true;
        this.child?.kill(signal);
      });
    }
  }

  async run(scratch: Scratch): Promise<Trial> {
    const { default: spawn } = await import("cross-spawn");
    const [program = "", ...args] = this.command.map((word) => scratch.rebase(word));
    const cwd = join(scratch.root, this.folder);
    const variables = Object.entries(process.env).map(([name, value = ""]) => [name, scratch.rebase(value)]);
    const env = { ...Object.fromEntries(variables), PWD: cwd };
    const trial = await new Promise<Trial>((resolve, reject) => {
      if (this.isInterrupted) return resolve("skipped");
      this.child = spawn(program, args, { cwd, env, stdio: ["ignore", 2, 2] })
        .on("exit", (code) => resolve(code === 0 ? "passed" : code === CANNOT_TELL ? "skipped" : "failed"))
        // At an earlier step the script, or its folder, may not exist yet.
        .on("error", (cause) =>
          this.hasRun ? resolve("skipped") : reject(cannotRun(this.command[0] ?? "", cause)),
        );
    });
    if (this.isInterrupted) throw new Error("Interrupted.");
    this.hasRun = true;
    return trial;
  }
}
