/** Walking the record's paths, which are relative to the root with `/`, or absolute outside it. */

export function parentOf(path: string): string {
  return path.slice(0, Math.max(path.lastIndexOf("/"), 0));
}

export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

export function childOf(folder: string, name: string): string {
  return folder ? `${folder}/${name}` : name;
}

/** Whether the path, or a folder above it, is in the set. */
export function isUnderAny(path: string, folders: ReadonlySet<string>): boolean {
  for (let current = path; current; current = parentOf(current)) if (folders.has(current)) return true;
  return false;
}
