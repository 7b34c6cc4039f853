import { execFileSync, execSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const CACHE = fileURLToPath(new URL("../../.cache/releases", import.meta.url));

/** Successive releases of real packages: the inputs that nobody here wrote. */
export const RELEASES = {
  eslint: ["8.50.0", "8.53.0", "8.57.0", "9.0.0"],
  webpack: ["5.88.0", "5.89.0", "5.90.0", "5.91.0"],
  rxjs: ["7.4.0", "7.5.0", "7.8.1"],
  "tdesign-miniprogram": ["1.3.1", "1.4.0", "1.5.0", "1.6.1"],
};

/** The folder that holds a release's files, downloaded on first use. Copy it before changing anything. */
export function release(name, version) {
  const folder = join(CACHE, `${name.replace("/", "+")}@${version}`);
  if (existsSync(folder)) return folder;
  mkdirSync(CACHE, { recursive: true });
  const cwd = mkdtempSync(join(CACHE, "download-"));
  const tarball = execSync(`npm pack --silent ${name}@${version}`, { cwd, encoding: "utf8" }).trim();
  mkdirSync(join(cwd, "files"));
  execFileSync("tar", ["-xzf", tarball, "-C", "files", "--strip-components=1"], { cwd });
  renameSync(join(cwd, "files"), folder);
  rmSync(cwd, { recursive: true });
  return folder;
}

/** `{ path, versions }` for each file that is in all these releases, with its bytes in each. */
export function fileHistories(name, versions = RELEASES[name]) {
  const folders = versions.map((version) => release(name, version));
  const [first, ...later] = folders.map((folder) =>
    readdirSync(folder, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) => join(entry.parentPath ?? entry.path, entry.name).slice(folder.length + 1)),
  );
  const others = later.map((paths) => new Set(paths));
  return first
    .filter((path) => others.every((paths) => paths.has(path)))
    .sort()
    .map((path) => ({ path, versions: folders.map((folder) => readFileSync(join(folder, path))) }));
}

/** `{ path, before, after }` for each text file that changed from one release to the next. */
export function changedPairs(name, versions = RELEASES[name]) {
  return fileHistories(name, versions).flatMap(({ path, versions }) =>
    versions
      .slice(1)
      .map((after, index) => ({ path, before: versions[index], after }))
      .filter(({ before, after }) => !before.equals(after) && !before.includes(0) && !after.includes(0)),
  );
}

/** The lines of one real source file of over 150,000, each with its end. */
export function longSource() {
  return readFileSync(join(release("typescript", "5.4.5"), "lib/typescript.js"), "latin1").split(/(?<=\n)/);
}
