import { spawn, spawnSync } from "node:child_process";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { snapshot } from "turnback/conformance";
import { sdkHost } from "./sdk-host.mjs";

export const CLI = fileURLToPath(new URL("../../bindings/bin/turnback.js", import.meta.url));

/** What that starts. */
export const BINARY = join(
  CLI,
  `../../dist/bin/${process.platform}-${process.arch}/turnback${process.platform === "win32" ? ".exe" : ""}`,
);

export const OPEN_FILES_STAY = process.platform === "win32" && "Windows removes no file that is open";

/** A project folder with a store of its own, both removed after the test. */
export function scratch(t, files = {}) {
  const folder = realpathSync.native(mkdtempSync(join(tmpdir(), "turnback-")));
  const [root, home] = [join(folder, "project"), join(folder, "home")];
  const env = { ...process.env, TURNBACK_HOME: home };
  const users = [];
  mkdirSync(root);
  t.after(async () => {
    for (const user of users) await user.close();
    rmSync(folder, { recursive: true, force: true });
  });
  const project = {
    folder,
    root,
    home,
    env,
    at: (path) => join(root, path),
    read: (path) => (existsSync(join(root, path)) ? readFileSync(join(root, path), "utf8") : undefined),
    write(contents) {
      for (const [path, content] of Object.entries(contents)) {
        mkdirSync(dirname(join(root, path)), { recursive: true });
        writeFileSync(join(root, path), content);
      }
    },
    snapshot: () => snapshot(root),
    cli: (args, options) =>
      spawnSync(BINARY, args, {
        cwd: root,
        env,
        encoding: "utf8",
        maxBuffer: 1 << 30,
        ...options,
      }),
    startCli: (args) => spawn(BINARY, args, { cwd: root, env, stdio: "ignore" }),
    /** Records a shell script as a turn. */
    run: (script, options) => project.cli(["run", "--", "/bin/sh", "-c", script], options),
    log: () => JSON.parse(project.cli(["log", "--json"]).stdout),
    host: (options) => project.closeAfterwards(sdkHost(root, home, options)),
    /** Windows removes no folder that is in use. */
    closeAfterwards(user) {
      users.push(user);
      return user;
    },
  };
  project.write(files);
  return project;
}

export const numbered = (count, content) =>
  Object.fromEntries(
    Array.from({ length: count }, (_, index) => [`d${index % 20}/f${index}`, content(index)]),
  );
