import type { Disk } from "../disk/disk.js";
import type { Git } from "../disk/git.js";
import type { StatThread } from "../disk/stat-thread.js";
import type { Store } from "../store/store.js";
import type { Ignore } from "./ignore.js";
import type { Watcher } from "./watcher.js";

/** One workspace on disk and its store: what every part of the recorder works on. */
export interface Site {
  disk: Disk;
  git: Git;
  ignore: Ignore;
  store: Store;
  /** Only in a long-lived process, where the system orders its events reliably. */
  watcher: Watcher | undefined;
  /** Only with no watcher, when every command waits for a scan. */
  statThread: StatThread | undefined;
}
