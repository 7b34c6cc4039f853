import { spawnSync } from "node:child_process";
import { createHash, randomInt } from "node:crypto";
import { homedir } from "node:os";
import type { Command, SystemAdapter } from "../../generated/engine.js";
import { parse } from "../engine/parsers.js";
import { hasCode } from "../errors.js";
import { compress, startCompressing } from "./compression.js";
import { filesAdapter } from "./files.js";
import { release } from "./release.js";
import { SqliteAdapter } from "./sqlite.js";
import { Watch } from "./watch.js";

function run(json: string, input: Uint8Array): ReturnType<SystemAdapter["run"]> {
  const { program, args, cwd, env, timeout }: Command = JSON.parse(json);
  const result = spawnSync(program, args, {
    cwd,
    env: { ...process.env, ...Object.fromEntries(env) },
    input,
    timeout,
    maxBuffer: 1 << 30,
    windowsHide: true,
  });
  // A program that was started has output, even if it then timed out or left its input unread.
  if (!result.stdout) throw result.error;
  return result;
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return hasCode(error, "EPERM");
  }
}

export const systemAdapter: Omit<SystemAdapter, "panicked"> = {
  files: filesAdapter(),
  platform: process.platform,
  processId: process.pid,
  openDatabase: (path) => new SqliteAdapter(path),
  // Only inotify is known to deliver all of a process's events in one order, which the barrier needs.
  watch: (scratch) => (process.platform === "linux" ? new Watch(scratch) : undefined),
  now: () => Date.now(),
  sleep: (milliseconds) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, milliseconds),
  utcOffset: (at) => new Date(at).getTimezoneOffset() * -60_000,
  env: (name) => process.env[name] || undefined,
  homeFolder: homedir,
  currentFolder: () => process.cwd(),
  isSuperuser: () => process.geteuid?.() === 0,
  isAlive,
  random: () => randomInt(2 ** 32),
  run,
  sha256: (bytes, digest) => digest.set(createHash("sha256").update(bytes).digest()),
  compress,
  startCompressing,
  release,
  parse,
};
