// The global `turnback`, for a script tag or `importScripts`. Only a page can tell where its script came from.
import { setDefault } from "./module.js";

const address = (globalThis.document?.currentScript as HTMLScriptElement | null | undefined)?.src;
setDefault({ url: () => (address ? new URL("diff.wasm", address) : undefined) });

export * from "./api.js";
