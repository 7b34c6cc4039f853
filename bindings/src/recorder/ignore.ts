import type { IgnoreRules, Sight } from "../../generated/engine.js";
import type { Disk } from "../disk/disk.js";
import type { Git } from "../disk/git.js";
import { childOf, nameOf, parentOf } from "../disk/paths.js";
import { engine } from "../engine/engine.js";
import { limits } from "./limits.js";

export const IGNORE_FILE = ".gitignore";

export function hasIgnoreFile(paths: Iterable<string>): boolean {
  return [...paths].some((path) => nameOf(path) === IGNORE_FILE);
}

/** Feeds the core the ignore files as they are on disk now, each read once per look. */
export class Ignore {
  private rules: IgnoreRules | undefined;
  private excludes: string | undefined;
  /** The text that the core holds for each folder that has rules. */
  private readonly loaded = new Map<string, Buffer>();
  private readonly current = new Set<string>();
  private readonly inView = new Map<string, boolean>();
  private excludesAreCurrent = false;

  constructor(
    private readonly disk: Disk,
    private readonly git: Git,
    /** The store's own folder, which may lie inside a broad root. */
    private readonly home: string,
  ) {}

  /** Call it at the start of each look. */
  expire(): void {
    this.current.clear();
    this.inView.clear();
    this.excludesAreCurrent = false;
  }

  /** The rules that come from outside the tree. */
  currentExcludes(): string {
    if (!this.excludesAreCurrent) {
      const excludes = this.git.excludes();
      if (excludes !== this.excludes) this.close();
      this.excludes = excludes;
      this.excludesAreCurrent = true;
    }
    return this.excludes as string;
  }

  /** For a path whose folder is in view. */
  sight(path: string, isFolder: boolean): Sight {
    return path === this.home ? "hidden" : this.rulesFor(parentOf(path)).sight(path, isFolder);
  }

  /** Whether a file in the workspace is ignored, by its own name or a folder's. */
  ignoresFile(path: string): boolean {
    return !this.isInView(parentOf(path)) || this.sight(path, false) !== "visible";
  }

  isStore(path: string): boolean {
    return `${path}/`.startsWith(`${this.home}/`);
  }

  isInView(folder: string): boolean {
    if (!folder) return true;
    const inView =
      this.inView.get(folder) ?? (this.isInView(parentOf(folder)) && this.sight(folder, true) === "visible");
    this.inView.set(folder, inView);
    return inView;
  }

  private rulesFor(folder: string): IgnoreRules {
    const excludes = this.currentExcludes();
    this.rules ??= new (engine().IgnoreRules)(Buffer.from(excludes), this.disk.foldsCase);
    for (let next = folder; !this.current.has(next); next = parentOf(next)) {
      this.current.add(next);
      const text = this.read(childOf(next, IGNORE_FILE));
      if (!text.equals(this.loaded.get(next) ?? Buffer.alloc(0))) {
        this.rules.set(next, text);
        this.loaded.set(next, text);
      }
    }
    return this.rules;
  }

  private read(path: string): Buffer {
    try {
      const stats = this.disk.stat(path);
      if (stats?.isFile()) return this.disk.read(path, Math.min(stats.size, limits().maxFileBytes));
    } catch {
      // Like git, go on without rules that cannot be read.
    }
    return Buffer.alloc(0);
  }

  close(): void {
    this.rules?.free();
    this.rules = undefined;
    this.loaded.clear();
    this.current.clear();
  }
}
