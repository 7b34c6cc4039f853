import * as nodeFs from "node:fs";
import type { FilesAdapter } from "../../generated/engine.js";
import { native, spellName } from "./names.js";
import { type Part, partsOf, STAT_FIELDS, type StatThread } from "./stat-thread.js";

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
> &
  Partial<Pick<typeof nodeFs, "accessSync" | "fsyncSync">>;

const { O_RDONLY, O_NOFOLLOW = 0, O_NONBLOCK = 0, W_OK } = nodeFs.constants;
/** A file swapped for a link or a pipe since it was examined must not be followed or waited on. */
const READ_FLAGS = O_RDONLY | O_NOFOLLOW | O_NONBLOCK;
const IF_PRESENT = { throwIfNoEntry: false } as const;

function listed(entries: nodeFs.Dirent<string | Buffer>[], spell: (name: never) => string): string {
  return entries.map((entry) => `${spell(entry.name as never)}${entry.isDirectory() ? "/" : ""}\0`).join("");
}

export function filesAdapter(fs: FileSystem = nodeFs, statThread?: StatThread): FilesAdapter {
  function stat(path: string, fields: Float64Array, start = 0): boolean {
    const stats = fs.lstatSync(native(path), IF_PRESENT);
    if (!stats) return false;
    fields[start] = stats.mode;
    fields[start + 1] = stats.size;
    fields[start + 2] = stats.ino;
    fields[start + 3] = stats.mtimeMs;
    fields[start + 4] = stats.ctimeMs;
    fields[start + 5] = stats.birthtimeMs;
    fields[start + 6] = stats.nlink;
    fields[start + 7] = stats.uid;
    fields[start + 8] = stats.gid;
    return true;
  }

  function statEach({ paths, fields }: Part): void {
    for (let index = 0; index < paths.length; index++) {
      try {
        stat(paths[index] as string, fields, index * STAT_FIELDS.length);
      } catch {
        // The engine looks again at whatever has no answer.
      }
    }
  }

  function withOpen<Result>(path: string, flags: number | string, work: (file: number) => Result): Result {
    const file = fs.openSync(native(path), flags);
    try {
      return work(file);
    } finally {
      fs.closeSync(file);
    }
  }

  return {
    stat,
    statAll(paths, fields) {
      if (statThread) statThread.share(paths, fields, statEach);
      else for (const part of partsOf(paths, fields)) statEach(part);
    },
    list(folder) {
      const names = listed(fs.readdirSync(native(folder), { withFileTypes: true }), String);
      if (!names.includes("\ufffd")) return names;
      return listed(fs.readdirSync(native(folder), { withFileTypes: true, encoding: "buffer" }), spellName);
    },
    read: (path, offset, into) =>
      withOpen(path, READ_FLAGS, (file) => {
        let filled = 0;
        for (let count = 1; count > 0 && filled < into.length; filled += count)
          count = fs.readSync(file, into, filled, into.length - filled, offset + filled);
        return filled;
      }),
    readLink: (path) => spellName(fs.readlinkSync(native(path), "buffer")),
    realPath(path) {
      // Only the native call gives a name its true case, and on Windows its long form.
      const real = (fs.realpathSync.native ?? fs.realpathSync)(native(path));
      if (!real.includes("\ufffd")) return real;
      const raw = (fs.realpathSync.native ?? fs.realpathSync)(native(path), "latin1");
      return raw.replace(/[^/]+/g, (name) => spellName(Buffer.from(name, "latin1")));
    },
    isWritable(path) {
      fs.accessSync?.(native(path), W_OK);
      return true;
    },
    fileSystemType: (path) =>
      fs === nodeFs && process.platform === "linux" ? nodeFs.statfsSync(native(path)).type : undefined,
    // A host's own file system may keep the bytes, and these are a view of the engine's memory.
    write: (path, bytes, flag) =>
      fs.writeFileSync(native(path), fs === nodeFs ? bytes : Buffer.from(bytes), { flag, mode: 0o600 }),
    // Windows flushes only a file that is open for writing.
    sync: (path) => withOpen(path, process.platform === "win32" ? "r+" : "r", (file) => fs.fsyncSync?.(file)),
    makeFolder: (path, mode) => fs.mkdirSync(native(path), { mode }),
    makeLink: (target, path) => fs.symlinkSync(native(target), native(path)),
    rename: (from, to) => fs.renameSync(native(from), native(to)),
    removeFile: (path) => fs.unlinkSync(native(path)),
    removeFolder: (path) => fs.rmdirSync(native(path)),
    setMode: (path, mode) => fs.chmodSync(native(path), mode),
    setOwner: (path, user, group) => fs.lchownSync(native(path), user, group),
  };
}
