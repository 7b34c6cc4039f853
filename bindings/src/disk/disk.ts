import { isUtf8 } from "node:buffer";
import type * as nodeFs from "node:fs";
import { constants, type Dirent, type Stats } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { engine } from "../engine/engine.js";
import { hasCode } from "../errors.js";
import { nameOf } from "./paths.js";
import { stampOf } from "./stamp.js";

/** All that Turnback does to a workspace. A host may supply its own in place of `node:fs`. */
export type FileSystem = Pick<
  typeof nodeFs,
  | "chmodSync"
  | "closeSync"
  | "lchownSync"
  | "lstatSync"
  | "mkdirSync"
  | "openSync"
  | "readdirSync"
  | "readlinkSync"
  | "readSync"
  | "realpathSync"
  | "renameSync"
  | "rmdirSync"
  | "symlinkSync"
  | "unlinkSync"
  | "writeFileSync"
>;

const WINDOWS = process.platform === "win32";
/** A name that is not UTF-8 is spelled with one private-use character for each of its high bytes. */
const RAW_BYTE = 0x10fe00;
const RAW_BYTES = /([\u{10fe80}-\u{10feff}])/u;
const IF_PRESENT = { throwIfNoEntry: false } as const;
/** A file swapped for a link or a pipe since it was examined must not be followed or waited on. */
const READ_FLAGS = constants.O_RDONLY | (constants.O_NOFOLLOW ?? 0) | (constants.O_NONBLOCK ?? 0);

export function spellName(raw: Buffer): string {
  if (isUtf8(raw)) return raw.toString();
  return String.fromCodePoint(...Array.from(raw, (byte) => (byte < 0x80 ? byte : RAW_BYTE + byte)));
}

function toBytesIfRaw(name: string): string | Buffer {
  if (!name.includes("\udbff")) return name;
  const toBytes = (piece: string, index: number): Buffer =>
    index % 2 ? Buffer.of((piece.codePointAt(0) as number) - RAW_BYTE) : Buffer.from(piece);
  return Buffer.concat(name.split(RAW_BYTES).map(toBytes));
}

/** Only the native call gives a name its true case, and on Windows its long form. */
export function realPath(fs: FileSystem, path: string): string {
  return (fs.realpathSync.native ?? fs.realpathSync)(path);
}

/** Reads a workspace by the record's paths. */
export class Disk {
  private readonly prefix: string;
  /** Whether `a` and `A` are one file here. */
  readonly foldsCase: boolean;

  constructor(
    readonly root: string,
    readonly fs: FileSystem,
  ) {
    this.prefix = /[\\/]$/.test(root) ? root : `${root}/`;
    const swapped = root === root.toUpperCase() ? root.toLowerCase() : root.toUpperCase();
    this.foldsCase = swapped !== root && this.isSameFolder(swapped);
  }

  private isSameFolder(other: string): boolean {
    try {
      return this.fs.lstatSync(other).ino === this.fs.lstatSync(this.root).ino;
    } catch {
      return false;
    }
  }

  native(path: string): string | Buffer {
    if (path[0] !== "/") return toBytesIfRaw(this.prefix + path);
    return toBytesIfRaw(WINDOWS && path[2] === ":" ? path.slice(1) : path);
  }

  /** The record's name for a path: links above it are resolved, but not the path itself. */
  locate(path: string, cwd = this.root): string {
    const absolute = resolve(this.root, cwd, path);
    if (absolute === this.root) return "";
    return this.spell(join(this.resolveLinks(dirname(absolute)), basename(absolute)));
  }

  private spell(absolute: string): string {
    return engine().pathFromNative(this.root, absolute, WINDOWS);
  }

  /** The paths that writing to `path` can change: a tool may replace a link, or write through it. */
  reachedBy(path: string, cwd = this.root): string[] {
    const target = this.locate(this.resolveLinks(resolve(this.root, cwd, path)));
    const direct = this.locate(path, cwd);
    return target === direct || !this.stat(direct)?.isSymbolicLink() ? [target] : [direct, target];
  }

  private resolveLinks(path: string, hops = 0): string {
    try {
      return realPath(this.fs, path);
    } catch {
      if (dirname(path) === path) return path;
      const nearest = join(this.resolveLinks(dirname(path), hops), basename(path));
      const isDangling = hops < 40 && this.statIfAllowed(this.spell(nearest))?.isSymbolicLink();
      if (!isDangling) return nearest;
      return this.resolveLinks(resolve(dirname(nearest), this.fs.readlinkSync(nearest)), hops + 1);
    }
  }

  /** Nothing if the path is absent. Throws if that cannot be known. */
  stat(path: string): Stats | undefined {
    try {
      return this.fs.lstatSync(this.native(path), IF_PRESENT);
    } catch (error) {
      if (hasCode(error, "ENOTDIR", "ELOOP")) return undefined;
      throw error;
    }
  }

  /** Null if the path is out of reach, which never means absent. */
  statIfAllowed(path: string): Stats | undefined | null {
    try {
      return this.stat(path);
    } catch (error) {
      if (isDenied(error)) return null;
      throw error;
    }
  }

  /** Differs whenever one of the paths may have changed. */
  stamps(paths: string[]): string {
    return paths
      .map((path) => this.statIfAllowed(path))
      .map((stats) => stats && stampOf(stats))
      .join();
  }

  /**
   * Like `statIfAllowed`, but absent if the file there goes by another case of the name.
   * `listings` holds the folders read so far, for as long as the caller can trust them.
   */
  statExactly(path: string, listings: Map<string, Set<string>>): Stats | undefined | null {
    const stats = this.statIfAllowed(path);
    if (!stats || !path || !this.foldsCase) return stats;
    const name = nameOf(path);
    const folder = path.slice(0, -name.length);
    if (listings.get(folder)?.has(name)) return stats;
    const names = this.names(folder);
    listings.set(folder, new Set(names));
    return !names || names.includes(name) ? stats : undefined;
  }

  /** Nothing if the folder cannot be listed. */
  names(folder: string): string[] | undefined {
    try {
      const names = this.fs.readdirSync(this.native(folder));
      if (!names.some((name) => name.includes("\ufffd"))) return names;
      return this.fs.readdirSync(this.native(folder), "buffer").map(spellName);
    } catch (error) {
      if (isDenied(error) || hasCode(error, "ENOENT", "ENOTDIR")) return undefined;
      throw error;
    }
  }

  /** Names with their kinds, good enough for counting. */
  entries(folder: string): Dirent[] {
    try {
      return this.fs.readdirSync(this.native(folder), { withFileTypes: true });
    } catch {
      return [];
    }
  }

  /** With a `scratch` buffer that is large enough, the bytes are read into that. */
  read(path: string, length: number, scratch?: Buffer): Buffer {
    const file = this.fs.openSync(this.native(path), READ_FLAGS);
    try {
      const bytes =
        scratch && length <= scratch.length ? scratch.subarray(0, length) : Buffer.allocUnsafe(length);
      let filled = 0;
      while (filled < length) {
        const count = this.fs.readSync(file, bytes, filled, length - filled, filled);
        if (count === 0) return bytes.subarray(0, filled);
        filled += count;
      }
      return bytes;
    } finally {
      this.fs.closeSync(file);
    }
  }

  readLink(path: string): string {
    return spellName(this.fs.readlinkSync(this.native(path), "buffer"));
  }

  makeLink(target: string, path: string): void {
    this.fs.symlinkSync(toBytesIfRaw(target), this.native(path));
  }
}

export function isDenied(error: unknown): boolean {
  return hasCode(error, "EACCES", "EPERM", "EBUSY", "ENAMETOOLONG", "EIO");
}
