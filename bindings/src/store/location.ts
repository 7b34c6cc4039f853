import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { basename, join, resolve } from "node:path";

export const DATABASE_FILE = "history.db";

/** The folder that holds every store and the settings. */
export function defaultHome(): string {
  const { TURNBACK_HOME, LOCALAPPDATA, XDG_DATA_HOME } = process.env;
  if (TURNBACK_HOME) return resolve(TURNBACK_HOME);
  if (process.platform === "win32") return join(LOCALAPPDATA || join(homedir(), "AppData/Local"), "turnback");
  if (process.platform === "darwin") return join(homedir(), "Library/Application Support/turnback");
  return join(XDG_DATA_HOME || join(homedir(), ".local/share"), "turnback");
}

export function storesFolder(home: string): string {
  return join(home, "workspaces");
}

export function storeFolder(home: string, root: string): string {
  const label = basename(root)
    .replace(/[^\w-]/g, "_")
    .slice(0, 40);
  return join(storesFolder(home), `${label}-${createHash("sha256").update(root).digest("hex").slice(0, 16)}`);
}

export function hasStore(home: string, root: string): boolean {
  return existsSync(join(storeFolder(home, root), DATABASE_FILE));
}
