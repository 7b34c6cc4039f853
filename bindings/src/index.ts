// The package's root in Node, where the module loads itself on first use.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setCopyString } from "./library/diff.js";
import { setDefault } from "./library/module.js";

setDefault({ read: () => readFileSync(join(__dirname, "diff.wasm")) });
setCopyString((text, room, encoding) =>
  Buffer.from(room.buffer, room.byteOffset, room.length).write(text, encoding),
);

export * from "./library/api.js";
