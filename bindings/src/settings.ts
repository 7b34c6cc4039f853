import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { writeAtomically } from "./disk/write-atomically.js";
import { hasCode, messageOf } from "./errors.js";

export interface Settings {
  /** The most history one workspace keeps, beyond its current tree. */
  historyMiB: number;
  /** The most that all workspaces' stores take together. */
  totalMiB: number;
  /** Deny shell commands that rewrite source files in place. */
  shellGuard: boolean;
}

export const DEFAULT_SETTINGS: Settings = { historyMiB: 2048, totalMiB: 10_240, shellGuard: false };

const pathIn = (home: string): string => join(home, "settings.json");

function checked(settings: Partial<Settings>): Partial<Settings> {
  for (const [name, standard] of Object.entries(DEFAULT_SETTINGS)) {
    const value = settings[name as keyof Settings] ?? standard;
    if (typeof value === typeof standard && (typeof value !== "number" || value >= 1)) continue;
    throw new Error(
      `${name} must be ${typeof standard === "number" ? "a number from 1 up" : "true or false"}`,
    );
  }
  return settings;
}

function readStored(home: string): Partial<Settings> {
  try {
    return checked(JSON.parse(new TextDecoder().decode(readFileSync(pathIn(home)))));
  } catch (cause) {
    if (hasCode(cause, "ENOENT")) return {};
    throw new Error(`Cannot read ${pathIn(home)}: ${messageOf(cause)}`, { cause });
  }
}

/** The settings are a file beside the stores, because agents drop the environment. */
export function readSettings(home: string): Settings {
  return { ...DEFAULT_SETTINGS, ...readStored(home) };
}

export function writeSettings(home: string, changes: Partial<Settings>): void {
  const text = JSON.stringify({ ...readStored(home), ...checked(changes) }, null, 2);
  mkdirSync(home, { recursive: true, mode: 0o700 });
  writeAtomically(pathIn(home), `${text}\n`);
}
