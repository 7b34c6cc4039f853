import { gzipSync } from "node:zlib";
import { launchBrowser } from "../support/browser.mjs";
import { builtFile, serveLibrary } from "../support/library-page.mjs";
import { Table } from "./table.mjs";
import { median } from "./timing.mjs";

const table = new Table("What a page loads to diff");
const gzipped = (name) => gzipSync(builtFile(name)).length / 1000;
table.under("wasm and JavaScript, gzipped", {
  ours: gzipped("diff.wasm") + gzipped("index.browser.mjs"),
  limit: 150,
  unit: "KB",
});

const [browser, server] = await Promise.all([launchBrowser(), serveLibrary()]);
/** The median time that a fresh page reports. Each has a context of its own, so nothing comes from a cache. */
async function inFreshPages(measure) {
  const times = [];
  for (let round = 0; round < 11; round++) {
    const page = await browser.newPage();
    await page.goto(server.url, { waitUntil: "networkidle" });
    times.push(await page.evaluate(measure));
    await page.close();
  }
  return median(times);
}

const downloaded = await inFreshPages(async () => {
  const script = await (await fetch("/lib/turnback.js")).text();
  const wasm = await (await fetch("/lib/diff.wasm")).arrayBuffer();
  const start = performance.now();
  document.head.append(Object.assign(document.createElement("script"), { text: script }));
  await turnback.init(wasm);
  turnback.diff("a\nb\n", "a\nc\n");
  return performance.now() - start;
});
const downloading = await inFreshPages(async () => {
  const start = performance.now();
  const { diff, init } = await import("/lib/index.browser.mjs");
  await init();
  diff("a\nb\n", "a\nc\n");
  return performance.now() - start;
});
await browser.close();
server.close();
table.under("to the first diff, once downloaded", { ours: downloaded, limit: 20 });
table.under("the same with both downloads, over loopback", { ours: downloading });
table.print();
