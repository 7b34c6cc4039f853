// The package's root in browsers and workers. Bundlers know this spelling, and copy the file.
import { setDefault } from "./module.js";

setDefault({ url: () => new URL("./diff.wasm", import.meta.url) });

export * from "./api.js";
