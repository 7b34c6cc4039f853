import { spellName } from "./disk.js";
import type { Git } from "./git.js";

/** Before and after. A side with nothing has mode zero and an id of all zeros. */
export interface ChangedFile {
  path: string;
  modes: [number, number];
  blobs: [string, string];
}

export function changedIn(git: Git, commit: string): ChangedFile[] {
  const raw = git.run(["diff-tree", "-r", "-z", "--root", "--no-commit-id", "--no-renames", commit]);
  const rows = raw?.toString("latin1").matchAll(/:(\d+) (\d+) (\w+) (\w+) \w+\0([^\0]+)\0/g) ?? [];
  return [...rows].map(([, oldMode = "", newMode = "", oldBlob = "", newBlob = "", path = ""]) => ({
    path: spellName(Buffer.from(path, "latin1")),
    modes: [Number.parseInt(oldMode, 8), Number.parseInt(newMode, 8)],
    blobs: [oldBlob, newBlob],
  }));
}

export function readBlobs(git: Git, ids: string[]): Map<string, Buffer> {
  if (!ids.length) return new Map();
  const output = git.run(["cat-file", "--batch"], `${ids.join("\n")}\n`) ?? Buffer.alloc(0);
  const blobs = new Map<string, Buffer>();
  for (let offset = 0; offset < output.length; ) {
    const end = output.indexOf("\n", offset);
    const [id = "", , size] = output.toString("latin1", offset, end).split(" ");
    offset = end + 1;
    if (size === undefined) continue;
    blobs.set(id, output.subarray(offset, offset + Number(size)));
    offset += Number(size) + 1;
  }
  return blobs;
}
