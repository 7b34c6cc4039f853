#!/usr/bin/env node
// Starts the native program. It is plain JavaScript, so that the package needs no install script.
const { spawn } = require("node:child_process");
const { existsSync } = require("node:fs");
const { join } = require("node:path");

const isWindows = process.platform === "win32";
const platform = `${process.platform}-${process.arch}`;
const program = join(__dirname, "../dist/bin", platform, isWindows ? "turnback.exe" : "turnback");
const args = process.argv.slice(2);

/** @param {string} cause */
function cannotStart(cause) {
  console.error(`turnback: ${cause}
Install the package for ${platform}, or build it: with Rust and a C compiler, run \`npm run build\` in Turnback's source.`);
  // An agent takes 2 from a hook as an order to stop.
  process.exit(args[0] === "hook" ? 0 : 2);
}

if (!existsSync(program)) cannotStart(`this package holds no program for ${platform}.`);
// Where Node can, it gives up its process, and its memory with it.
if (!isWindows) process.execve?.(program, [program, ...args], process.env);

const child = spawn(program, args, { stdio: "inherit" });
// A terminal sends Ctrl+C to the program itself.
process.on("SIGINT", () => require("node:tty").isatty(0) || child.kill("SIGINT"));
for (const signal of ["SIGTERM", "SIGHUP"]) process.on(signal, () => child.kill(signal));
child.on("error", ({ message }) => cannotStart(message));
child.on("exit", (status, signal) => {
  if (!signal) process.exit(status);
  process.removeAllListeners(signal).kill(process.pid, signal);
});
