import { statSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import type { Head } from "../../generated/engine.js";
import { readTail } from "./read-tail.js";

const MAX_BYTES = 1 << 20;

const REFLOG = "logs/HEAD";
const REFTABLES = "reftable/tables.list";

const statIfThere = (folder: string, name: string) => statSync(join(folder, name), { throwIfNoEntry: false });
const readText = (path: string): string => readTail(path, 0, MAX_BYTES).toString();

/** Reads the root's repository, if there is one. It never writes there, and works with no git installed. */
export class Git {
  private userExcludes: string | undefined;

  constructor(private readonly root: string) {}

  /** Looked up each time: an agent may well run `git init`. */
  private folder(): string | undefined {
    const path = join(this.root, ".git");
    const stats = statIfThere(this.root, ".git");
    if (!stats) return undefined;
    return stats.isDirectory() ? path : resolve(this.root, readText(path).replace("gitdir:", "").trim());
  }

  head(): Head | undefined {
    const folder = this.folder();
    if (!folder) return undefined;
    const offset = statIfThere(folder, REFLOG)?.size ?? statIfThere(folder, REFTABLES)?.mtimeMs ?? 0;
    return { name: readText(join(folder, "HEAD")).trim(), offset };
  }

  reflogSince(offset: number): string {
    const folder = this.folder();
    if (!folder) return "";
    if (statIfThere(folder, REFTABLES)) return this.reflogAfter(offset);
    return readTail(join(folder, REFLOG), offset, MAX_BYTES).toString();
  }

  /** Reftables have no log file, so the offset is a time, and git prints the lines that the file would hold. */
  private reflogAfter(time: number): string {
    const format = ["--date=unix", "--no-show-signature", "--format=%H %gd %gs"];
    const printed =
      this.run(["log", "--walk-reflogs", "-n", "1000", ...format, "HEAD", "--"])?.toString() ?? "";
    const entries = [...printed.matchAll(/^(\w+) HEAD@\{(\d+)\} (.*)$/gm)].reverse();
    return entries
      .flatMap(([, id, seconds, message], index) =>
        Number(seconds) * 1000 > time
          ? `${entries[index - 1]?.[1]} ${id} ${seconds} +0000\t${message}\n`
          : [],
      )
      .join("");
  }

  /** The user's ignore rules, then the repository's own. */
  excludes(): string {
    const folder = this.folder();
    if (!folder) return "";
    this.userExcludes ??=
      this.run(["config", "--path", "core.excludesFile"])?.toString().trim() ||
      join(process.env.XDG_CONFIG_HOME || join(homedir(), ".config"), "git/ignore");
    const common = resolve(folder, readText(join(folder, "commondir")).trim());
    return `${readText(resolve(this.root, this.userExcludes))}\n${readText(join(common, "info/exclude"))}`;
  }

  /** What git prints, or nothing if it is missing or fails. */
  run(args: string[], input?: string): Buffer | undefined {
    // Loaded here, since most hooks never start a process.
    const { spawnSync } = require("node:child_process") as typeof import("node:child_process");
    const env = { ...process.env, GIT_OPTIONAL_LOCKS: "0", GIT_NO_LAZY_FETCH: "1" };
    const result = spawnSync("git", args, {
      cwd: this.root,
      env,
      input,
      maxBuffer: 1 << 30,
      windowsHide: true,
    });
    return result.status === 0 ? result.stdout : undefined;
  }
}
