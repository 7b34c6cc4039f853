/**
 * From asking for the page to the first painted line of the diff, and the longest task while scrolling.
 *
 * Peers are handed a patch. Turnback is timed on a server that has just started up. "Prepared" is the turn it
 * was started on, which it diffs while the browser opens. "Cold" is another, so the time includes reading,
 * diffing and drawing it. "From the command" leaves nothing out: it begins before `turnback review` is
 * started, with the browser already open.
 *
 * The page is interactive once the panel has the focus, and complete once it lists every file and the turns.
 * An argument runs only the cases whose names hold it.
 */
import { setTimeout as sleep } from "node:timers/promises";
import { launchBrowser } from "../support/browser.mjs";
import { createProject } from "../support/review-project.mjs";
import { CASES, patchOf, side, watch } from "./review-cases.mjs";
import { servePeers } from "./review-peers.mjs";
import { Table } from "./table.mjs";
import { median, sum } from "./timing.mjs";

const LINE = ".panel .line";
const ROUNDS = 5;
/** Those processes keep both cores busy for a while after the navigation has ended. */
const SETTLE_MS = 500;
/** A peer that has not painted by then is given this as its time. */
const PATIENCE_MS = 20_000;
/** A peer that has used this much on a case sits out the other rounds. */
const BUDGET_MS = 5000;

/** Runs in the page: wheels down, then drags through the whole list. */
async function scrollThrough() {
  const scroller = document.querySelector("turnback-view").shadowRoot.querySelector(".panel .scroller");
  for (let step = 0; step < 240; step++) {
    const dragging = step >= 200;
    scroller.scrollTop += dragging ? scroller.scrollHeight / 40 : 120;
    await new Promise((resolve) => (dragging ? setTimeout(resolve, 80) : requestAnimationFrame(resolve)));
  }
}

const browser = await launchBrowser();

/** By the clock, and by CPU time, which a busy machine does not stretch. */
async function longestTask(page) {
  await browser.startTracing(page, { categories: ["disabled-by-default-devtools.timeline"] });
  await page.evaluate(scrollThrough);
  const { traceEvents } = JSON.parse(await browser.stopTracing());
  const main = new Set(
    traceEvents.filter(({ args }) => args?.name === "CrRendererMain").map(({ tid }) => tid),
  );
  const tasks = traceEvents.filter(({ name, tid }) => name === "RunTask" && main.has(tid));
  if (tasks.length === 0) throw new Error("The trace holds no tasks.");
  const longest = (field) => tasks.reduce((most, task) => Math.max(most, task[field] ?? 0), 0) / 1000;
  return { clock: longest("dur"), cpu: longest("tdur") };
}

/** Runs in the page: when it first had each of these. */
function watchStages(selectors) {
  globalThis.stages = {};
  const look = () => {
    const root = document.querySelector("turnback-view")?.shadowRoot;
    const left = Object.entries(selectors).filter(([name]) => !stages[name]);
    for (const [name, selector] of left) {
      if (root?.querySelector(selector)) setTimeout(() => (stages[name] ??= performance.now()));
    }
    if (left.length > 0) requestAnimationFrame(look);
  };
  requestAnimationFrame(look);
}

/** The script moves the focus into the panel, from when on keys and buttons work. */
const STAGES = { interactive: ".panel :focus", complete: ".root:has(.progress) .entry" };

/** A new window and its first navigation start processes, which are no part of any page's cost. */
async function warmPage(url, line, stages = {}) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  await page.goto(new URL("/none", url).href);
  await page.addInitScript(watch, line);
  await page.addInitScript(watchStages, stages);
  await sleep(SETTLE_MS);
  return page;
}

async function firstPaint(page, url) {
  await page.goto(url, { waitUntil: "commit" });
  const late = sleep(PATIENCE_MS, PATIENCE_MS, { ref: false });
  return Promise.race([page.evaluate(() => globalThis.painted), late]);
}

async function visitPeer({ url, line }) {
  const page = await warmPage(url, line);
  const time = await firstPaint(page, url);
  await page.close();
  return time;
}

/** Opens turn 1 on a server that was started on `turn`. */
async function visitOurs(project, turn, then) {
  const server = await project.review(turn);
  const page = await warmPage(server.url, LINE, STAGES);
  const paint = await firstPaint(page, server.url.replace(/turn=\d/, "turn=1"));
  await page.waitForFunction(() => stages.interactive && stages.complete, undefined, { polling: 200 });
  const times = { paint, ...(await page.evaluate(() => stages)) };
  await then?.(page);
  await page.close();
  await server.stop();
  return times;
}

async function fromCommand(project, anyUrl) {
  const page = await warmPage(anyUrl, LINE);
  const start = Date.now();
  const server = await project.review("1");
  const paint = await firstPaint(page, server.url);
  const asked = await page.evaluate(() => performance.timeOrigin);
  await page.close();
  await server.stop();
  return asked + paint - start;
}

const table = new Table("Review page in Chromium");
for (const [name, { files }] of Object.entries(CASES)) {
  if (!name.includes(process.argv[2] ?? "")) continue;
  const cleanups = [];
  const scope = { after: (cleanup) => cleanups.push(cleanup) };
  const project = createProject(scope, side(files, "before"));
  await project.workspace.capture();
  await project.turn("Upgrade", side(files, "after"));
  await project.turn("Another", { "other.txt": "other\n" });
  const peers = await servePeers(
    scope,
    files.map((file) => ({ path: file.path, patch: patchOf(file) })),
  );

  const ours = { prepared: [], cold: [], command: [] };
  const theirs = Object.fromEntries(peers.map((peer) => [peer.name, []]));
  let longest;
  for (let round = 0; round < ROUNDS; round++) {
    ours.command.push(await fromCommand(project, peers[0].url));
    ours.prepared.push(await visitOurs(project, "1"));
    ours.cold.push(await visitOurs(project, "2", async (page) => (longest ??= await longestTask(page))));
    for (const peer of peers) {
      if (sum(theirs[peer.name]) < BUDGET_MS) theirs[peer.name].push(await visitPeer(peer));
    }
  }
  const medians = Object.fromEntries(Object.entries(theirs).map(([peer, times]) => [peer, median(times)]));
  const at = (state, stage) => median(ours[state].map((times) => times[stage]));
  for (const state of ["prepared", "cold"]) {
    table.under(`${name}: first paint, ${state}`, { ours: at(state, "paint"), limit: 200 });
    table.versus(`${name}: first paint, ${state}`, { ours: at(state, "paint"), peers: medians, target: 2 });
  }
  for (const stage of Object.keys(STAGES))
    table.under(`${name}: ${stage}, cold`, { ours: at("cold", stage) });
  table.under(`${name}: first paint, from the command`, { ours: median(ours.command) });
  table.under(`${name}: longest task, scrolling`, { ours: longest.clock, limit: 50 });
  table.under(`${name}: longest task, in CPU time`, { ours: longest.cpu });
  for (const cleanup of cleanups) await cleanup();
}
await browser.close();
table.print();
