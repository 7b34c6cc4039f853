import * as glue from "../../generated/diff.js";

/** The contents of `turnback/diff.wasm`, or the module compiled from them. */
export type WasmModule = BufferSource | WebAssembly.Module;
/** The same, or where to fetch it. */
export type WasmLocation = WasmModule | URL | string | Response | Promise<Response>;

/** How a runtime finds the module when it is not handed one. */
type Default = { read(): BufferSource } | { url(): URL | undefined };

let fallback: Default | undefined;
let loaded: { glue: typeof glue; memory: WebAssembly.Memory } | undefined;

export function setDefault(next: Default): void {
  fallback = next;
}

/** Loads the wasm module from its bytes. */
export function initSync(module: WasmModule): void {
  loaded ??= { glue, memory: glue.initSync({ module }).memory };
}

/** Loads the wasm module. Browsers and workers await this once; Node need not. */
export async function init(source?: WasmLocation): Promise<void> {
  if (loaded) return;
  const location = await (source ?? (fallback && ("read" in fallback ? fallback.read() : fallback.url())));
  if (!location) throw new Error("Pass init() the address or the bytes of diff.wasm");
  const content = typeof location === "string" || location instanceof URL ? await fetch(location) : location;
  initSync(await compile(content));
}

async function compile(content: WasmModule | Response): Promise<WebAssembly.Module> {
  if (content instanceof WebAssembly.Module) return content;
  if (!(content instanceof Response)) return WebAssembly.compile(content);
  if (!content.ok) throw new Error(`Could not load ${content.url}: status ${content.status}`);
  // Compiling during the download is allowed only for this type, which not every server sends.
  return content.headers.get("content-type") === "application/wasm"
    ? WebAssembly.compileStreaming(content)
    : WebAssembly.compile(await content.arrayBuffer());
}

export function wasm(): NonNullable<typeof loaded> {
  if (!loaded && fallback && "read" in fallback) initSync(fallback.read());
  if (!loaded) throw new Error("Turnback's wasm module is not loaded: await init() first");
  return loaded;
}
