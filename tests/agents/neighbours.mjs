import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { hookSession } from "../support/hook-session.mjs";
import { scratch } from "../support/scratch.mjs";

export const git = (cwd, ...args) =>
  execFileSync("git", ["-c", "user.name=dev", "-c", "user.email=dev@example.invalid", ...args], {
    cwd,
    stdio: "pipe",
  });

/** A repository, beside another and a plain folder. Paths are from the folder around them. */
export function setUp(t) {
  const project = scratch(t, { a: "a\n" });
  const at = (path) => join(project.folder, path);
  const files = {
    "web/y": "old\n",
    "notes/n.md": "note\n",
    "notes/deep/d.csv": "1\n",
    "user/.profile": "mine\n",
  };
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(at(path)), { recursive: true });
    writeFileSync(at(path), text);
  }
  for (const root of [project.root, at("web")]) {
    for (const args of [["init"], ["add", "-A"], ["commit", "-m", "base"]]) git(root, ...args);
  }
  project.env.HOME = at("user");
  const read = (path) => (existsSync(at(path)) ? readFileSync(at(path), "utf8") : undefined);
  const logIn = (path) => JSON.parse(project.cli(["log", "--json"], { cwd: at(path) }).stdout);
  const stores = () =>
    readdirSync(join(project.home, "workspaces"))
      .map((name) => name.split("-")[0])
      .sort();
  return { project, session: hookSession(project), at, read, logIn, stores };
}

export const storedText = ({ home }) =>
  readdirSync(home, { recursive: true })
    .filter((path) => /\.(json|db|db-wal)$/.test(path))
    .map((path) => readFileSync(join(home, path), "latin1"))
    .join();
