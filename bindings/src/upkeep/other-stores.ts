import { existsSync, readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import type { StoreUsage } from "../../generated/engine.js";
import { engine } from "../engine/engine.js";
import { hasCode } from "../errors.js";
import { DATABASE_FILE, storesFolder } from "../store/location.js";
import { rootOfStore } from "../store/roots.js";

function usageOf(folder: string, own: string): StoreUsage {
  // The log comes and goes as other processes open and close the store.
  const files = [DATABASE_FILE, `${DATABASE_FILE}-wal`].flatMap(
    (file) => statSync(join(folder, file), { throwIfNoEntry: false }) ?? [],
  );
  const bytes = files.reduce((total, { size }) => total + size, 0);
  const usedAt = folder === own ? Date.now() : Math.max(...files.map(({ mtimeMs }) => mtimeMs));
  return { folder, bytes, usedAt, vanished: false };
}

/** Gives whether it went. Windows does not remove a store that some process has open. */
function remove(folder: string): boolean {
  try {
    rmSync(join(folder, DATABASE_FILE), { force: true });
  } catch (error) {
    if (hasCode(error, "EBUSY", "EPERM")) return false;
    throw error;
  }
  rmSync(folder, { recursive: true, force: true });
  return true;
}

/** Brings all stores together under their cap, sparing `own`. Returns how many went. */
export function removeSurplusStores(home: string, own: string, cap: number): number {
  const stores = readdirSync(storesFolder(home), { withFileTypes: true })
    .filter((entry) => entry.isDirectory())
    .map(({ name }) => usageOf(join(storesFolder(home), name), own))
    .filter(({ bytes }) => bytes);
  if (stores.reduce((total, { bytes }) => total + bytes, 0) <= cap) return 0;
  for (const store of stores.filter(({ folder }) => folder !== own)) {
    const root = rootOfStore(store.folder);
    store.vanished = root !== undefined && !existsSync(root);
  }
  return engine().storesToRemove(stores, cap, Date.now()).filter(remove).length;
}
