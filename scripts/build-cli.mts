import { copyFileSync, mkdirSync, rmSync, symlinkSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import { run } from "./shell.mjs";

export const PLATFORM = `${process.platform}-${process.arch}`;
/** Where bindings/bin/turnback.js looks for the program. */
export const BINARY = `bindings/dist/bin/${PLATFORM}/turnback${process.platform === "win32" ? ".exe" : ""}`;

/** Builds the native program, which holds the pages in bindings/dist/pages. */
export function buildCli(): void {
  const profile = process.env.TURNBACK_CLI_PROFILE ?? process.env.TURNBACK_PROFILE ?? "release";
  run("cargo", "build", "--locked", "--profile", profile, "-p", "turnback-cli");
  const isDev = profile === "dev";
  const built = resolve(
    process.env.CARGO_TARGET_DIR ?? "target",
    isDev ? "debug" : profile,
    basename(BINARY),
  );
  mkdirSync(dirname(BINARY), { recursive: true });
  rmSync(BINARY, { force: true });
  // With a link, `cargo build` alone is enough before the next test.
  (isDev ? symlinkSync : copyFileSync)(built, BINARY);
}
