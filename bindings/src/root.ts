import { existsSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, dirname, isAbsolute, join, resolve, sep } from "node:path";
import { hasStore } from "./store/location.js";

/** A home folder, a folder above it, or a whole drive: too much to capture. */
export function isBroad(folder: string): boolean {
  const home = existsSync(homedir()) ? realpathSync.native(homedir()) : homedir();
  return dirname(folder) === folder || `${home}${sep}`.startsWith(`${folder}${sep}`);
}

/** The folder itself, then those above it that could be a project, as far up as git would look. */
function upFrom(folder: string): [string, ...string[]] {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory())
    throw new Error(`${folder} is not a folder.`);
  const folders: [string, ...string[]] = [realpathSync.native(folder)];
  const ceilings = process.env.GIT_CEILING_DIRECTORIES?.split(delimiter)
    .filter(isAbsolute)
    .map((path) => resolve(path));
  for (let next = dirname(folders[0]); !isBroad(next) && !ceilings?.includes(next); next = dirname(next))
    folders.push(next);
  return folders;
}

/** An empty `.git` is no repository: agents' sandboxes leave those in shared folders such as /tmp. */
export function isWorkTree(folder: string): boolean {
  const git = join(folder, ".git");
  return existsSync(join(git, "HEAD")) || statSync(git, { throwIfNoEntry: false })?.isFile() === true;
}

/** The enclosing git work tree, else the folder. A repository of dotfiles at home claims no project. */
export function findRoot(folder: string): string {
  const folders = upFrom(folder);
  return folders.find(isWorkTree) ?? folders[0];
}

/** The nearest root at or above the folder that has a history. */
export function findRecordedRoot(folder: string, home: string): string | undefined {
  return [findRoot(folder), ...upFrom(folder)].find((candidate) => hasStore(home, candidate));
}

/** A folder on the way up to `root` with a history of its own, from before a repository was made above it. */
export function findFormerRoot(folder: string, root: string, home: string): string | undefined {
  return upFrom(folder).find((candidate) => candidate.length > root.length && hasStore(home, candidate));
}
