// Large project trees for the benchmarks, and the shadow-git checkpoint that they compare with.
import { execFileSync } from "node:child_process";
import {
  appendFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

const PACKAGES = fileURLToPath(new URL("../../node_modules", import.meta.url));

/** Real source files, in their real folders, of the sizes that a monorepo holds: about 6 KiB on average. */
function sampleFiles(maxBytes) {
  return readdirSync(PACKAGES, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && /\.(c?js|ts|md|json|css)$/.test(entry.name))
    .map((entry) => join(entry.parentPath, entry.name))
    .filter((path) => !path.includes("lucide"))
    .sort()
    .map((path) => ({
      path: path.slice(PACKAGES.length + 1).replace(/node_modules|dist/g, "lib"),
      bytes: readFileSync(path),
    }))
    .filter(({ bytes }) => bytes.length <= maxBytes);
}

/**
 * A tree of `count` distinct files, made once and kept in the temporary folder. Returns its root and
 * paths. Benchmarks may change its files, but must leave none added or removed.
 */
export function projectTree(count, name = "tree") {
  const root = join(tmpdir(), "turnback-bench", `${name}-${count}`);
  const index = `${root}.json`;
  if (existsSync(index)) return { root, paths: JSON.parse(readFileSync(index, "utf8")) };
  rmSync(root, { recursive: true, force: true });
  const samples = sampleFiles(count > 100_000 ? 1000 : 64_000);
  const paths = Array.from({ length: count }, (_, number) => {
    const sample = samples[number % samples.length];
    const path = `packages/copy-${Math.floor(number / samples.length)}/${sample.path}`;
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), Buffer.concat([Buffer.from(`// ${number}\n`), sample.bytes]));
    return path;
  });
  writeFileSync(index, JSON.stringify(paths));
  return { root, paths };
}

/** Gives a function that changes so many files, others each time. Its `next` only names them. */
export function toucher({ root, paths }) {
  let place = 0;
  const next = (count) => Array.from({ length: count }, () => paths[(++place * 97) % paths.length]);
  const touch = (count = 1) => {
    for (const path of next(count)) appendFileSync(join(root, path), `// ${Math.random()}\n`);
  };
  return Object.assign(touch, { next });
}

/** How several agents checkpoint: `git add -A` and `git write-tree`, with a GIT_DIR of their own. */
export function shadowGit(root, gitFolder) {
  const env = { PATH: process.env.PATH, GIT_DIR: gitFolder, GIT_WORK_TREE: root, GIT_CONFIG_NOSYSTEM: "1" };
  const git = (...args) => execFileSync("git", args, { cwd: root, env, encoding: "utf8" }).trim();
  git("init", "-q");
  return {
    env,
    checkpoint() {
      git("add", "-A");
      return git("write-tree");
    },
    restore: (tree) => git("read-tree", "--reset", "-u", tree),
  };
}
