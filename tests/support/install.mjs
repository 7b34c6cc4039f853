import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const REPOSITORY = fileURLToPath(new URL("../..", import.meta.url));

/** The folder `name` of .cache, which `fill` makes once. One that was left half filled is made again. */
export function cached(name, fill) {
  const folder = join(REPOSITORY, ".cache", name);
  if (!existsSync(folder)) {
    const partial = `${folder}.partial`;
    rmSync(partial, { recursive: true, force: true });
    mkdirSync(partial, { recursive: true });
    fill(partial);
    renameSync(partial, folder);
  }
  return folder;
}

/** Installs pinned packages into .cache once, and gives their node_modules. */
export function installed(name, ...packages) {
  const folder = cached(name, (prefix) => {
    const flags = ["--prefix", prefix, "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error"];
    execFileSync("npm", ["install", ...flags, ...packages], { stdio: ["ignore", "ignore", "inherit"] });
  });
  return join(folder, "node_modules");
}

const NODE = "24.24.0";

/** The path of a Node that has `node:sqlite`, for hosts that need one. */
export function installedNode(version = NODE) {
  const nodePackage = `node-${process.platform === "darwin" && process.arch === "arm64" ? "bin-" : ""}${process.platform}-${process.arch}`;
  return join(installed(`node-${version}`, `${nodePackage}@${version}`), nodePackage, "bin/node");
}
