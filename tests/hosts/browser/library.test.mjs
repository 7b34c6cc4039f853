import assert from "node:assert/strict";
import { after, test } from "node:test";
import * as inNode from "turnback";
import { launchBrowser } from "../../support/browser.mjs";
import { serveLibrary } from "../../support/library-page.mjs";

const [browser, server] = await Promise.all([launchBrowser(), serveLibrary()]);
after(() => Promise.all([browser.close(), server.close()]));

/** Runs in Node and in the browser, which must agree. */
const callAll = ({ diff, diffWords, compare, merge, printPatch, parsePatch }) => [
  diff("a\n\ud800\n中\n", "a\n\ud801\n中\n"),
  diff(new Uint8Array([97, 10]), "a\nb\n"),
  diffWords("one two", "one 2"),
  compare("", new Uint8Array([0xd6, 0xd0]), { encoding: "gbk" }).rows(),
  merge("a\nb\nc\n", "A\nb\nc\n", "a\nb\nC\n"),
  parsePatch(printPatch(null, { path: "é", content: "x" })),
];
const expected = callAll(inNode);

async function inPage(body) {
  const page = await browser.newPage();
  await page.goto(server.url);
  return page.evaluate(`(async () => { const callAll = ${callAll}; ${body} })()`);
}

test("a module finds its wasm beside itself", async () => {
  const body = `const library = await import("/lib/index.browser.mjs");
    await Promise.all([library.init(), library.init()]);
    return callAll(library);`;
  assert.deepEqual(await inPage(body), expected);
});

test("a script tag does too", async () => {
  const body = `const script = Object.assign(document.createElement("script"), { src: "/lib/turnback.js" });
    await new Promise((resolve) => document.head.append(Object.assign(script, { onload: resolve })));
    await turnback.init();
    return callAll(turnback);`;
  assert.deepEqual(await inPage(body), expected);
});

test("a worker can be handed the bytes", async () => {
  const source = `import * as library from "${server.url}lib/index.browser.mjs";
    onmessage = ({ data }) => { library.initSync(data); postMessage((${callAll})(library)); };`;
  const body = `const blob = new Blob([${JSON.stringify(source)}], { type: "text/javascript" });
    const worker = new Worker(URL.createObjectURL(blob), { type: "module" });
    worker.postMessage(await (await fetch("/lib/diff.wasm")).arrayBuffer());
    return new Promise((resolve, reject) => Object.assign(worker, { onmessage: (event) => resolve(event.data), onerror: reject }));`;
  assert.deepEqual(await inPage(body), expected);
});

test("use before loading and a failed load are explained, and loading can be tried again", async () => {
  const [early, missing, added] = await inPage(`const { diff, init } = await import("/lib/index.browser.mjs");
    const messageOf = async (attempt) => { try { await attempt(); } catch (error) { return error.message; } };
    const messages = [await messageOf(() => diff("", "")), await messageOf(() => init("/gone.wasm"))];
    await init(new Response(await (await fetch("/lib/diff.wasm")).arrayBuffer()));
    return [...messages, diff("", "a").added];`);
  assert.match(early, /await init\(\) first/);
  assert.match(missing, /gone\.wasm: status 404/);
  assert.equal(added, 1);
});
