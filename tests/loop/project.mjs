import assert from "node:assert/strict";
import { plainGit } from "../support/git.mjs";
import { scratch } from "../support/scratch.mjs";
import { onTerminal } from "../support/terminal.mjs";

export const fn = (name) => `function ${name}() {\n  return "${name}";\n}\n`;
export const numbers = (count) => Array.from({ length: count }, (_, index) => `line ${index + 1}\n`).join("");

/** A scratch project whose turns are recorded through the command line. */
export function reviewed(t, files) {
  const project = scratch(t, files);
  Object.assign(project.env, { GIT_CONFIG_GLOBAL: "/dev/null", GIT_CONFIG_NOSYSTEM: "1" });
  /** Expects success, and gives what was printed. */
  function ok(...args) {
    const { status, stdout, stderr } = project.cli(args);
    assert.equal(status, 0, `${args.join(" ")}\n${stdout}${stderr}`);
    return stdout;
  }
  const WRITE = `for (const [path, text] of Object.entries(JSON.parse(process.argv[1]))) {
    fs.mkdirSync(require("path").dirname(path), { recursive: true });
    fs.writeFileSync(path, text);
  }`;
  return {
    ...project,
    ok,
    json: (...args) => JSON.parse(ok(...args, "--json")),
    /** `work` is a shell script, or files to write. */
    turn(prompt, work) {
      const isScript = typeof work === "string";
      const command = isScript
        ? ["/bin/sh", "-c", work]
        : [process.execPath, "-e", WRITE, JSON.stringify(work)];
      ok("run", "-m", prompt, "--", ...command);
    },
    onTerminal: (args, key) => onTerminal(project, args, key).stdout,
    statuses: () => project.log().map(({ status }) => status),
  };
}

/** The same, in a repository whose first commit holds the files. */
export function repository(t, files) {
  const project = reviewed(t, files);
  function git(...args) {
    const { status, stdout, stderr } = plainGit(project.root, args);
    assert.equal(status, 0, String(stderr));
    return String(stdout);
  }
  git("init", "-q", "-b", "main");
  git("config", "user.name", "T");
  git("config", "user.email", "t@example.com");
  if (files) {
    git("add", ".");
    git("commit", "-qm", "Start");
  }
  return { ...project, git };
}
