import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";

/** Runs the real git, without the settings of whoever runs the tests. */
export function plainGit(cwd, args, input) {
  // Git for Windows knows this name too, and cannot open the system's own.
  const env = { ...process.env, GIT_CONFIG_GLOBAL: "/dev/null", GIT_CONFIG_NOSYSTEM: "1" };
  return spawnSync("git", args, { cwd, env, input, maxBuffer: 2 ** 30 });
}

/** What `git merge-file` makes of three texts, or nothing if it finds a conflict. */
export function gitMerge(folder, base, ours, theirs) {
  for (const [name, content] of Object.entries({ base, ours, theirs }))
    writeFileSync(join(folder, name), content);
  const { status, stdout, stderr } = plainGit(folder, ["merge-file", "-p", "ours", "base", "theirs"]);
  if (status === null || status > 127) throw new Error(`git merge-file failed: ${stderr}`);
  return status === 0 ? stdout : undefined;
}
