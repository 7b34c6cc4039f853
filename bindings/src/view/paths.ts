/** `folder` keeps its final slash, so the two parts add up to the path. */
export function splitPath(path: string): { folder: string; name: string } {
  const cut = path.lastIndexOf("/") + 1;
  return { folder: path.slice(0, cut), name: path.slice(cut) };
}

const IMAGE_TYPES = new Map([
  ["avif", "image/avif"],
  ["bmp", "image/bmp"],
  ["gif", "image/gif"],
  ["ico", "image/x-icon"],
  ["jpeg", "image/jpeg"],
  ["jpg", "image/jpeg"],
  ["png", "image/png"],
  ["svg", "image/svg+xml"],
  ["webp", "image/webp"],
]);

export function imageType(path: string): string | undefined {
  return IMAGE_TYPES.get(path.slice(path.lastIndexOf(".") + 1).toLowerCase());
}

/** Folders before files, each by name: the order of the tree, and so of the diffs beside it. */
export function inTreeOrder<T extends { path: string }>(files: T[]): T[] {
  const sortKey = (path: string) => path.toLowerCase().replace(/([^/]*)\//g, "\u0001$1\u0000");
  const compare = (a: string, b: string) => Number(a > b) - Number(a < b);
  return files
    .map((file) => ({ file, key: sortKey(file.path) }))
    .sort((a, b) => compare(a.key, b.key) || compare(a.file.path, b.file.path))
    .map(({ file }) => file);
}
