import type { Gap } from "../../generated/engine.js";
import { UNLISTED } from "../disk/stamp.js";
import { isBroad } from "../root.js";
import { Capture, type Progress } from "./capture.js";
import { IGNORE_FILE } from "./ignore.js";
import { TooManyFiles } from "./observer.js";
import type { Site } from "./site.js";

/** A tree that was too large is counted again after this long, or once its ignore file changes. */
const RECOUNT_MS = 3_600_000;

/** How much of the tree is captured, and the capture that is under way. */
export class Coverage {
  private running: Promise<void> | undefined;
  private readonly isBroad: boolean;

  constructor(
    private readonly site: Site,
    private readonly signal: AbortSignal,
    private readonly onProgress?: Progress,
  ) {
    this.isBroad = isBroad(site.disk.root);
  }

  private rulesDate(): number {
    return this.site.disk.statIfAllowed(IGNORE_FILE)?.mtimeMs ?? 0;
  }

  /** Why only file tools can be recorded here, if so. */
  limit(): Gap | undefined {
    if (this.isBroad) return "broadRoot";
    const refusal = this.site.store.meta<{ at: number; rules: number }>("tooManyFiles");
    const stands = refusal && Date.now() - refusal.at < RECOUNT_MS && refusal.rules === this.rulesDate();
    return stands ? "tooManyFiles" : undefined;
  }

  giveUp(): void {
    const { store } = this.site;
    store.transaction(() => {
      store.setMeta("tooManyFiles", { at: Date.now(), rules: this.rulesDate() });
      store.tree.removeUnder("");
      store.tree.put("", { stamp: UNLISTED, state: { kind: "folder", mode: 0 }, ignored: false });
    });
  }

  /** Captures what is missing, for as long as that takes. Nothing if there is none. */
  complete(): Promise<void> | undefined {
    if (this.running || this.limit()) return this.running;
    const { disk, store } = this.site;
    // A folder that cannot be read stays unlisted, and is no reason to wait.
    const folders = store.tree
      .unlisted()
      .filter((folder) => disk.names(folder) || disk.statIfAllowed(folder) === undefined);
    if (!folders.length) return undefined;
    this.running = new Capture(this.site, this.signal, this.onProgress)
      .run(folders)
      .then(() => {
        if (folders.includes("") || !store.meta("capturedAt")) store.setMeta("capturedAt", Date.now());
      })
      .catch((error) => {
        if (!(error instanceof TooManyFiles)) throw error;
        this.giveUp();
      })
      .finally(() => {
        this.running = undefined;
        this.site.watcher?.distrust();
      });
    return this.running;
  }

  /** Waits for the capture, but no longer than `patience` ms. Returns what is still missing, if anything. */
  async waitUpTo(patience: number): Promise<Gap | undefined> {
    const capture = this.complete();
    if (!capture) return this.limit();
    let timer: NodeJS.Timeout | undefined;
    const timeout = new Promise<Gap>((resolve) => {
      if (Number.isFinite(patience)) timer = setTimeout(resolve, patience, "captureUnfinished");
    });
    return Promise.race([capture.then(() => this.limit()), timeout]).finally(() => clearTimeout(timer));
  }
}
