import { hasCode } from "../errors.js";

/** For a child process's `error` event. */
export function cannotRun(program: string, cause: Error): Error {
  const hint = /\s/.test(program)
    ? ". Give each word as an argument of its own, or start a shell: sh -c '…'"
    : "";
  const why = hasCode(cause, "ENOENT") ? `no such command${hint}` : cause.message;
  return new Error(`Cannot run ${program}: ${why}`);
}
