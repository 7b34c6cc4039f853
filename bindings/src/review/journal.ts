/**
 * Carrying out a plan so that it happens whole or not at all. Its intent is stored first. The writes then
 * happen under the store's lock, in the transaction that clears the intent. So whoever holds the lock and
 * still finds an intent knows that its process died or failed, and rolls it back.
 */
import type { Write } from "../../generated/engine.js";
import { parentOf } from "../disk/paths.js";
import { limits } from "../recorder/limits.js";
import type { Site } from "../recorder/site.js";
import { versionIn } from "../store/versions.js";
import { Writer, writing } from "./writer.js";

interface Step extends Write {
  temporary: string;
}

export interface Intent {
  id: string;
  steps: Step[];
}

/** Stores the intent, and every version that carrying it out or rolling it back needs. */
export function announce({ disk, store }: Site, writes: Write[]): Intent {
  const writer = new Writer(disk, store.versions);
  const id = `${process.pid}-${Math.random().toString(36).slice(2)}`;
  // Where case does not count, a folder that is yet to be made can seem to be there already.
  const made = new Set(writes.filter(({ before }) => before.kind === "absent").map(({ path }) => path));
  const topmostNew = (path: string): string => (made.has(parentOf(path)) ? topmostNew(parentOf(path)) : path);
  const steps = writes.map((write, index) => {
    const { before, after } = write;
    if (after.kind === "file") store.versions.keepDerived(after.hash, versionIn(before));
    return { ...write, temporary: writer.temporaryFor(topmostNew(write.path), `${id}-${index}`) };
  });
  store.setMeta("journal", { id, steps });
  return { id, steps };
}

/** False if another process took the lock first and withdrew the intent. On a throw, call `recover`. */
export function carryOut({ disk, store }: Site, { id, steps }: Intent): boolean {
  if (store.meta<Intent>("journal")?.id !== id) return false;
  const writer = new Writer(disk, store.versions);
  if (!disk.stat("")) disk.fs.mkdirSync(disk.root, { recursive: true });
  for (const step of steps) writing(step.path, () => writer.openFolder(step));
  // Everything is staged first, so that a full disk or a read-only folder stops it before any file changes.
  for (const step of steps) writing(step.path, () => writer.stage(step, step.temporary));
  for (const step of steps) {
    writing(step.path, () => {
      if (!writer.holds(step.path, step.before))
        throw new Error("it has just been changed by something else");
      writer.commit(step, step.temporary);
    });
  }
  for (const step of steps.toReversed()) writing(step.path, () => writer.finishFolder(step));
  store.setMeta("journal", undefined);
  return true;
}

/** Rolls back an intent that was left behind. A path that has been written since is left as it is. */
export function recover({ disk, store }: Site): void {
  const intent = store.meta<Intent>("journal");
  if (!intent) return;
  const writer = new Writer(disk, store.versions);
  for (const { temporary } of intent.steps) writer.discard(temporary);
  const backwards = intent.steps
    .toReversed()
    .map((step) => ({ ...step, before: step.after, after: step.before }));
  for (const step of backwards) writing(step.path, () => writer.openFolder(step));
  for (const step of backwards) {
    writing(step.path, () => {
      const temporary = writer.temporaryFor(
        step.path,
        step.temporary.split(limits().temporaryPrefix).at(-1) as string,
      );
      // An earlier rollback may have died too.
      writer.discard(temporary);
      if (!writer.holds(step.path, step.before, true)) return;
      if (
        step.before.kind === "folder" &&
        step.after.kind === "absent" &&
        disk.names(step.path)?.length !== 0
      )
        return;
      writer.stage(step, temporary);
      writer.commit(step, temporary);
    });
  }
  for (const step of backwards.toReversed()) writing(step.path, () => writer.finishFolder(step));
  store.setMeta("journal", undefined);
}
