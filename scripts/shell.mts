import { execFileSync } from "node:child_process";
import spawn from "cross-spawn";

/** Runs a program in view of the user, and ends this script if it fails. */
export function run(program: string, ...args: string[]): void {
  const { status, error } = spawn.sync(program, args, { stdio: "inherit" });
  if (error) console.error(`Could not run ${program}: ${error.message}`);
  if (status !== 0) process.exit(status ?? 1);
}

/** What a program prints, or nothing if it is missing or fails. */
export function outputOf(program: string, ...args: string[]): string | undefined {
  try {
    return execFileSync(program, args, { encoding: "utf8", stdio: ["ignore", "pipe", "ignore"] }).trim();
  } catch {
    return undefined;
  }
}
