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
const times = [];
for (let round = 0; round < 15; round++) {
  // Each page has a context of its own, so nothing comes from a cache.
  const page = await browser.newPage();
  await page.goto(server.url);
  times.push(
    await page.evaluate(async () => {
      const start = performance.now();
      const { diff, init } = await import("/lib/index.browser.mjs");
      await init();
      diff("a\nb\n", "a\nc\n");
      return performance.now() - start;
    }),
  );
  await page.close();
}
await browser.close();
server.close();
table.under("from import to the first diff, over loopback: median", { ours: median(times), limit: 20 });
table.under("the same: best", { ours: Math.min(...times) });
table.print();
