import { lstatSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { join } from "node:path";

/** Every path under `root` with its mode and its bytes or target, apart from `.git`. */
export function snapshot(root, folder = "") {
  const entries = {};
  for (const name of readdirSync(join(root, folder)).filter((name) => name !== ".git")) {
    const path = folder ? `${folder}/${name}` : name;
    const stats = lstatSync(join(root, path));
    const mode = (stats.mode & 0o7777).toString(8);
    if (stats.isSymbolicLink()) entries[path] = `link to ${readlinkSync(join(root, path))}`;
    else if (stats.isDirectory()) Object.assign(entries, { [path]: `folder ${mode}` }, snapshot(root, path));
    else entries[path] = `${mode} ${readFileSync(join(root, path), "latin1")}`;
  }
  return entries;
}
