import { spawnSync } from "node:child_process";
import { CLI } from "./scratch.mjs";

const SCRIPT = `
import fcntl, json, os, pty, struct, sys, termios
keys = json.loads(sys.argv[1])
pid, terminal = pty.fork()
if pid == 0:
    fcntl.ioctl(1, termios.TIOCSWINSZ, struct.pack("4H", int(sys.argv[2]), 80, 0, 0))
    os.execv(sys.argv[3], sys.argv[3:])
try:
    while output := os.read(terminal, 65536):
        sys.stdout.buffer.write(output)
        if output.endswith((b": ", b"] ")): os.write(terminal, (keys.pop(0) if len(keys) > 1 else keys[0]).encode())
except OSError: pass
sys.exit(os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))`;

/** Runs the CLI on a real terminal, and types `key`, or the next of several, when it asks. With no `rows`, nothing is paged. */
export function onTerminal(project, args, key = "", { env, rows = 0 } = {}) {
  return spawnSync(
    "python3",
    ["-c", SCRIPT, JSON.stringify([key].flat()), String(rows), process.execPath, CLI, ...args],
    {
      cwd: project.root,
      env: { PATH: process.env.PATH, TURNBACK_HOME: project.home, TERM: "xterm-256color", ...env },
      encoding: "utf8",
      timeout: 60_000,
    },
  );
}
