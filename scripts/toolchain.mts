import { existsSync, readFileSync } from "node:fs";
import { delimiter, resolve } from "node:path";
import { outputOf, run } from "./shell.mjs";

export const WASM_TARGET = "wasm32-unknown-unknown";

/** Adds the wasm target, and puts on PATH the wasm-bindgen that matches Cargo.lock. */
export function setUpToolchain(): void {
  const targetLibraries = outputOf("rustc", "--print", "target-libdir", "--target", WASM_TARGET);
  if (!targetLibraries) throw new Error("Building Turnback needs Rust. Install it with rustup.");
  if (!existsSync(targetLibraries)) run("rustup", "target", "add", WASM_TARGET);

  const tools = resolve(".cache/tools");
  process.env.PATH = [resolve(tools, "bin"), process.env.PATH].join(delimiter);
  const version = /name = "wasm-bindgen"\s+version = "(.+)"/.exec(readFileSync("Cargo.lock", "utf8"))?.[1];
  if (outputOf("wasm-bindgen", "--version") === `wasm-bindgen ${version}`) return;
  // Unoptimised, it compiles several times sooner and still runs in seconds.
  run("cargo", "install", `wasm-bindgen-cli@${version}`, "--locked", "--debug", "--force", "--root", tools);
}
