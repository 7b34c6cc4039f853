/** The stores' home, its settings, and which roots have a history there. */
import { resolve } from "node:path";
import type { Settings as StoredSettings } from "../../generated/engine.js";
import { ask } from "../engine/engine.js";

export type Settings = Required<StoredSettings>;

/** The folder that holds every store and the settings. */
export function defaultHome(): string {
  return ask("defaultHome");
}

export function readSettings(home: string): Settings {
  return ask("readSettings", resolve(home));
}

export function writeSettings(home: string, changes: Partial<Settings>): void {
  ask("writeSettings", { home: resolve(home), changes });
}

/** The enclosing git work tree, else the folder. A repository of dotfiles at home claims no project. */
export function findRoot(folder: string): string {
  return ask("findRoot", resolve(folder));
}

/** The nearest root at or above the folder that has a history. */
export function findRecordedRoot(folder: string, home: string): string | undefined {
  return ask("findRecordedRoot", { folder: resolve(folder), home: resolve(home) });
}

/** The roots with a history that bear on a folder: the one it belongs to, and all that lie inside it. */
export function recordedRootsAround(folder: string, home: string): string[] {
  return ask("recordedRootsAround", { folder: resolve(folder), home: resolve(home) });
}
