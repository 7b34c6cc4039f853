import { copyFileSync, existsSync, mkdirSync, readdirSync, statSync, utimesSync } from "node:fs";
import { run } from "./shell.mjs";
import { setUpToolchain, WASM_TARGET } from "./toolchain.mjs";

const GENERATED = "bindings/generated";
/** They mostly wait for IO, and their size is memory in the host. The native program builds them for speed. */
const SMALL_CRATES = ["turnback-engine", "turnback-wasm-engine"];

/** Builds each crate under wasm/ into its glue in bindings/generated and its module in bindings/dist. */
export function buildWasm(): void {
  setUpToolchain();
  const profile = process.env.TURNBACK_PROFILE ?? "release";
  const modules = readdirSync("wasm").filter((name) => existsSync(`wasm/${name}/Cargo.toml`));
  const packages = modules.flatMap((name) => ["-p", `turnback-wasm-${name}`]);
  const small = SMALL_CRATES.flatMap((name) => ["--config", `profile.release.package.${name}.opt-level="s"`]);
  run("cargo", "build", "--locked", "--profile", profile, "--target", WASM_TARGET, ...small, ...packages);

  mkdirSync("bindings/dist", { recursive: true });
  for (const name of modules) {
    const built = `${process.env.CARGO_TARGET_DIR ?? "target"}/${WASM_TARGET}/${profile === "dev" ? "debug" : profile}/turnback_wasm_${name}.wasm`;
    const bound = `${GENERATED}/${name}_bg.wasm`;
    // The output is dated like its input, which tells a later build that it is current.
    const { mtime } = statSync(built);
    if (statSync(bound, { throwIfNoEntry: false })?.mtime.getTime() !== mtime.getTime()) {
      const trim = ["--omit-default-module-path", "--remove-name-section", "--remove-producers-section"];
      // An instance that has trapped must be replaced.
      const reset = ["engine", "parsers"].includes(name) ? ["--experimental-reset-state-function"] : [];
      const output = ["--target", "web", "--out-dir", GENERATED, "--out-name", name];
      run("wasm-bindgen", built, ...output, ...trim, ...reset);
      utimesSync(bound, mtime, mtime);
    }
    copyFileSync(bound, `bindings/dist/${name}.wasm`);
  }
}
