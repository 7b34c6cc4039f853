import { useMemo, useState } from "react";

/** One line of a tree that is drawn as a flat list. */
export type TreeNode<T> = { key: string; name: string; depth: number } & (
  | { kind: "folder"; open: boolean }
  | { kind: "file"; file: T }
);

/** Keeps the files whose path holds every word of the filter, in any case. */
export function filterFiles<T extends { path: string }>(files: T[], filter: string): T[] {
  const words = filter.toLowerCase().split(/\s+/).filter(Boolean);
  return words.length
    ? files.filter(({ path }) => words.every((word) => path.toLowerCase().includes(word)))
    : files;
}

interface Folder<T> {
  folders: Map<string, Folder<T>>;
  files: { name: string; file: T }[];
}

/** A folder that holds nothing but one folder shares its line. */
export function treeOf<T extends { id: string; path: string }>(
  files: T[],
  closed: Set<string>,
): TreeNode<T>[] {
  const root: Folder<T> = { folders: new Map(), files: [] };
  for (const file of files) {
    const names = file.path.split("/");
    const name = names.pop() ?? "";
    let folder = root;
    for (const step of names) {
      const next: Folder<T> = folder.folders.get(step) ?? { folders: new Map(), files: [] };
      folder.folders.set(step, next);
      folder = next;
    }
    folder.files.push({ name, file });
  }

  const nodes: TreeNode<T>[] = [];
  function addFolder(parent: string, name: string, folder: Folder<T>, depth: number): void {
    const [only] = folder.folders;
    if (only && folder.folders.size === 1 && folder.files.length === 0) {
      addFolder(parent, `${name}/${only[0]}`, only[1], depth);
      return;
    }
    const key = `${parent}${name}/`;
    nodes.push({ kind: "folder", key, name: name || "/", depth, open: !closed.has(key) });
    if (!closed.has(key)) addContents(key, folder, depth + 1);
  }
  function addContents(key: string, folder: Folder<T>, depth: number): void {
    for (const [name, inner] of folder.folders) addFolder(key, name, inner, depth);
    for (const { name, file } of folder.files) nodes.push({ kind: "file", key: file.id, name, depth, file });
  }
  addContents("", root, 0);
  return nodes;
}

export function useFileTree<T extends { id: string; path: string }>(files: T[]) {
  const [closed, setClosed] = useState(new Set<string>());
  const nodes = useMemo(() => treeOf(files, closed), [files, closed]);
  function toggle(key: string): void {
    const next = new Set(closed);
    if (!next.delete(key)) next.add(key);
    setClosed(next);
  }
  return { nodes, toggle };
}
