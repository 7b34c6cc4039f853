/** The tour: a scratch project is really edited through the recorder, shown, and put back. */
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";
import { isDeepStrictEqual } from "node:util";
import { snapshot } from "turnback/conformance";

const CLI = resolve("bindings/bin/turnback.js");

const CART = `export function subtotal(items) {
  let sum = 0;
  for (const item of items) {
    sum += item.price;
  }
  return sum;
}

export function isEmpty(items) {
  return items.length === 0;
}

export function label(items) {
  return items.length + " items";
}
`;

/** What an agent's shell command might do: edit in place, create and delete. */
const AGENT = `
const fs = require("node:fs");
const cart = fs.readFileSync("src/cart.js", "utf8");
fs.writeFileSync("src/cart.js", cart.replace("item.price;", "item.price * item.quantity;"));
fs.writeFileSync("src/tax.js", "export const withTax = (sum) => sum * 1.2;\\n");
fs.rmSync("notes.txt");
`;

const folder = realpathSync(mkdtempSync(join(tmpdir(), "turnback-tour-")));
const root = join(folder, "shop");
const env = { ...process.env, TURNBACK_HOME: join(folder, "store") };
process.on("exit", () => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));

function write(path: string, text: string): void {
  mkdirSync(dirname(join(root, path)), { recursive: true });
  writeFileSync(join(root, path), text);
}

function turnback(shown: string, args = shown.split(" ")): void {
  console.log(`\n$ turnback ${shown}`);
  const { status } = spawnSync(process.execPath, [CLI, ...args], { cwd: root, env, stdio: "inherit" });
  if (status !== 0) throw new Error(`turnback ${shown} exited with ${status}`);
}

/** In a terminal the page stays up until Ctrl+C. Without one, it is fetched once and the tour ends. */
async function review(): Promise<void> {
  console.log("\n$ turnback review");
  const attended = process.stdin.isTTY && process.stdout.isTTY;
  const server = spawn(process.execPath, [CLI, "review"], {
    cwd: root,
    env,
    stdio: ["ignore", attended ? "inherit" : "pipe", "inherit"],
  });
  const ended = once(server, "exit");
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => server.kill());
  if (server.stdout) {
    for await (const line of createInterface(server.stdout)) {
      if (!line.includes("http://")) continue;
      const { status } = await fetch(line.trim()).finally(() => server.kill());
      if (status !== 200) throw new Error(`The review page answered ${status}.`);
      console.log(`The page was served at ${line.trim()}\nWith no terminal, the tour does not keep it open.`);
    }
  }
  const [code, signal] = await ended;
  if (code !== 0 && !signal) throw new Error(`turnback review exited with ${code}`);
}

const byHand = (text: string): string => text.replace('" items"', '" things"');

write("src/cart.js", byHand(CART));
write("notes.txt", "Ask about rounding.\n");
const expected = snapshot(root);
write("src/cart.js", CART);

console.log(`\nA scratch project is in ${root}. A command stands in for the agent.`);
turnback("run -- node agent.js", [
  "run",
  "-m",
  "Count quantities and add tax",
  "--",
  process.execPath,
  "-e",
  AGENT,
]);
turnback("log");
turnback("diff");

console.log('\nNow you change "items" to "things" in src/cart.js by hand, and take the turn back.');
write("src/cart.js", byHand(readFileSync(join(root, "src/cart.js"), "utf8")));
turnback("undo");
if (!isDeepStrictEqual(snapshot(root), expected)) throw new Error("The undo did not give the expected tree.");
console.log("\nThe turn is gone, byte for byte, and your edit is still there.");

console.log("\nRedo brings the turn back, for you to keep or undo in the browser.");
turnback("redo");
await review();

console.log(`
A sample session that needs no server is at ${pathToFileURL("bindings/dist/preview.html")}

To use it on your own project:
  npm link                        puts turnback on your PATH
  turnback install claude-code    or: turnback install codex
Then work as usual, and in the project run turnback log, diff, undo or review.`);
