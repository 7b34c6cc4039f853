import { readFileSync } from "node:fs";
import { join } from "node:path";

export type WasmName = "diff" | "engine" | "parsers";
export type WasmSource = (name: WasmName) => BufferSource;

let source: WasmSource = (name) => readFileSync(join(__dirname, `${name}.wasm`));

/** For bundles that embed the wasm modules or keep them elsewhere. Call it before anything else. */
export function setWasmSource(next: WasmSource): void {
  source = next;
}

/** Gives a function that returns the generated glue, loading its module on first use. */
export function lazyModule<Glue extends { initSync(options: { module: BufferSource }): unknown }>(
  name: WasmName,
  glue: Glue,
): () => Glue {
  let loaded = false;
  return () => {
    if (!loaded) glue.initSync({ module: source(name) });
    loaded = true;
    return glue;
  };
}
