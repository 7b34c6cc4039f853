import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";

const TYPES = {
  "index.browser.mjs": "text/javascript",
  "turnback.js": "text/javascript",
  "diff.wasm": "application/wasm",
};

export const builtFile = (name) => readFileSync(new URL(`../../bindings/dist/${name}`, import.meta.url));

/** Serves an empty page on loopback, with the library's files under /lib/. */
export async function serveLibrary() {
  const server = createServer((request, response) => {
    const name = request.url.replace("/lib/", "");
    if (request.url === "/") response.writeHead(200, { "content-type": "text/html" }).end("<!doctype html>");
    else if (Object.hasOwn(TYPES, name))
      response.writeHead(200, { "content-type": TYPES[name] }).end(builtFile(name));
    else response.writeHead(404).end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { url: `http://127.0.0.1:${server.address().port}/`, close: () => server.close() };
}
