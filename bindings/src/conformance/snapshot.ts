import { createHash } from "node:crypto";
import { lstatSync, readdirSync, readFileSync, readlinkSync } from "node:fs";

/** Everything under a folder, with bytes and modes: equal snapshots mean the same tree. */
export function snapshot(folder: string): Record<string, string> {
  const entries: Record<string, string> = {};
  const walk = (native: Buffer, shown: string): void => {
    for (const name of readdirSync(native, "buffer")) {
      const [path, key] = [Buffer.concat([native, Buffer.from("/"), name]), shown + name.toString("latin1")];
      const stats = lstatSync(path);
      const mode = (stats.mode & 0o7777).toString(8);
      if (stats.isSymbolicLink()) entries[key] = `link ${readlinkSync(path)}`;
      else if (stats.isDirectory()) entries[key] = `folder ${mode}`;
      else entries[key] = `file ${mode} ${createHash("sha256").update(readFileSync(path)).digest("hex")}`;
      if (stats.isDirectory()) walk(path, `${key}/`);
    }
  };
  walk(Buffer.from(folder), "");
  return entries;
}
