import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join, relative, resolve } from "node:path";
import { Disk } from "../disk/disk.js";
import { childOf, parentOf } from "../disk/paths.js";
import { stampOf } from "../disk/stamp.js";
import { engine } from "../engine/engine.js";
import { hasCode } from "../errors.js";
import type { Site } from "../recorder/site.js";
import type { Entry } from "../store/tree.js";

/** What each path of a tree holds. */
export type Layout = Map<string, Entry["state"]>;

/** A copy of the workspace in a temporary folder, which shares no file with it. */
export class Scratch {
  readonly root: string;
  private readonly disk: Disk;
  /** What was put at each path, to tell what a command has changed. */
  private readonly placed = new Map<string, { state: string; stamp: number }>();
  private time = 0;

  constructor(private readonly site: Site) {
    const holder = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "turnback-bisect-")));
    this.root = join(holder, basename(site.disk.root));
    fs.mkdirSync(this.root);
    this.disk = new Disk(this.root, fs);
  }

  /** Makes the copy hold `layout`. Ignored files that a command has made stay, as its build cache. */
  show(layout: Layout): void {
    // Some tools, such as Python's bytecode cache, see no change within one second.
    this.time = Math.max(Date.now(), this.time + 1000);
    const folders = new Set([""]);
    this.removeStrays("", layout);
    for (const path of [...layout.keys()].sort()) {
      const state = layout.get(path);
      if (!state || state.kind === "absent" || !folders.has(parentOf(path))) continue;
      this.place(path, state);
      if (state.kind !== "folder") continue;
      folders.add(path);
      this.removeStrays(path, layout);
    }
    this.time = Math.max(Date.now(), this.time);
  }

  /** Points the paths into the workspace that a text holds at the copy. */
  rebase(text: string): string {
    const root = this.site.disk.root.replace(/[^\w]/g, "\\$&");
    return text.replace(new RegExp(`(?<![\\w./\\\\-])${root}(?![\\w.-])`, "g"), () => this.root);
  }

  remove(): void {
    fs.rmSync(dirname(this.root), { recursive: true, force: true, maxRetries: 3 });
  }

  private removeStrays(folder: string, layout: Layout): void {
    for (const name of this.disk.names(folder) ?? []) {
      const path = childOf(folder, name);
      const state = layout.get(path);
      const isIgnored = (): boolean =>
        this.site.ignore.sight(path, !!this.disk.stat(path)?.isDirectory()) !== "visible";
      if (state ? state.kind === "absent" : !isIgnored()) this.clear(path);
    }
  }

  private clear(path: string): void {
    fs.rmSync(this.disk.native(path), { recursive: true, force: true });
  }

  private place(path: string, state: Entry["state"]): void {
    const [native, stats, known] = [this.disk.native(path), this.disk.stat(path), this.placed.get(path)];
    const wanted = JSON.stringify(state);
    const isUntouched =
      stats && known?.state === wanted && (state.kind === "hidden" || known.stamp === stampOf(stats));
    if (state.kind === "folder" ? stats?.isDirectory() : isUntouched) return;
    if (stats) this.clear(path);
    if (state.kind === "folder") fs.mkdirSync(native);
    else if (state.kind === "link") this.link(path, state.target);
    else if (state.kind !== "file") this.copy(path);
    else {
      const bytes = this.site.store.versions.read(state.hash);
      if (!bytes) throw new Error(`A version of ${path} is damaged in the store.`);
      fs.writeFileSync(native, bytes, { mode: state.mode, flag: "wx" });
      if (known) fs.utimesSync(native, new Date(this.time), new Date(this.time));
    }
    const made = this.disk.stat(path);
    if (made) this.placed.set(path, { state: wanted, stamp: stampOf(made) });
  }

  /** Copies what the history does not hold as it is now. A link to it would let the command write there. */
  private copy(path: string): void {
    const { disk, ignore } = this.site;
    const stats = engine().isGitData(path) || ignore.isStore(path) ? undefined : disk.statIfAllowed(path);
    if (stats?.isSymbolicLink()) this.link(path, disk.readLink(path));
    else if (stats?.isFile()) this.copyFile(path, stats);
    else if (stats?.isDirectory()) {
      const names = disk.names(path) ?? [];
      // Such a folder, like Cargo's `target`, is huge and is made again on demand. uv tags its venvs too.
      if (names.includes("CACHEDIR.TAG") && !names.includes("pyvenv.cfg")) return;
      fs.mkdirSync(this.disk.native(path));
      for (const name of names.filter((name) => name !== "__pycache__")) this.copy(childOf(path, name));
    }
  }

  private copyFile(path: string, { atime, mtime }: fs.Stats): void {
    try {
      fs.copyFileSync(this.site.disk.native(path), this.disk.native(path), fs.constants.COPYFILE_FICLONE);
      fs.utimesSync(this.disk.native(path), atime, mtime);
    } catch (error) {
      // The command could not have read it either.
      if (!hasCode(error, "EACCES", "ENOENT")) throw error;
    }
  }

  /** A link leads to the same place as in the workspace, or to that place's copy. */
  private link(path: string, target: string): void {
    const { disk } = this.site;
    const reached = resolve(disk.root, parentOf(path), target);
    const inside = disk.locate(reached);
    const copied = relative(join(this.root, parentOf(path)), join(this.root, inside)) || ".";
    this.disk.makeLink(engine().isOutside(inside) ? reached : copied, path);
  }
}
