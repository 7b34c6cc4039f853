/**
 * From asking for the page to the first painted line of the diff, and the longest task while scrolling.
 * Peers are handed a patch. Turnback is timed on a server just started: "prepared" is the turn it was started
 * on, which it diffs while the browser opens; "cold" is another, so the time includes reading and diffing it.
 */
import { setTimeout as sleep } from "node:timers/promises";
import { launchBrowser } from "../support/browser.mjs";
import { createProject } from "../support/review-project.mjs";
import { CASES, patchOf, side, watch } from "./review-cases.mjs";
import { servePeers } from "./review-peers.mjs";
import { Table } from "./table.mjs";
import { median, sum } from "./timing.mjs";

const ROUNDS = 5;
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

async function visit(url, line, then) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  await page.addInitScript(watch, line);
  // The first navigation also starts a renderer, which is no part of any page's cost.
  await page.goto(new URL("/none", url).href);
  await page.goto(url, { waitUntil: "commit" });
  const late = sleep(PATIENCE_MS, PATIENCE_MS, { ref: false });
  const time = await Promise.race([page.evaluate(() => globalThis.painted), late]);
  await then?.(page);
  await page.close();
  return time;
}

const table = new Table("Review page in Chromium");
for (const [name, { files, target }] of Object.entries(CASES)) {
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

  const ours = { prepared: [], cold: [] };
  const theirs = Object.fromEntries(peers.map((peer) => [peer.name, []]));
  let longest;
  for (let round = 0; round < ROUNDS; round++) {
    for (const [state, turn] of [
      ["prepared", "1"],
      ["cold", "2"],
    ]) {
      const server = await project.review(turn);
      const scroll = async (page) => {
        longest ??= await longestTask(page);
      };
      ours[state].push(await visit(server.url.replace(/turn=\d/, "turn=1"), ".panel .line", scroll));
      await server.stop();
    }
    for (const { name, url, line } of peers) {
      if (sum(theirs[name]) < BUDGET_MS) theirs[name].push(await visit(url, line));
    }
  }
  const medians = Object.fromEntries(Object.entries(theirs).map(([peer, times]) => [peer, median(times)]));
  for (const [state, times] of Object.entries(ours)) {
    table.under(`${name}: first paint, ${state}`, { ours: median(times), limit: 200 });
  }
  table.versus(`${name}: first paint, cold`, { ours: median(ours.cold), peers: medians, target });
  table.under(`${name}: longest task, scrolling`, { ours: longest.clock, limit: 50 });
  table.under(`${name}: longest task, in CPU time`, { ours: longest.cpu });
  for (const cleanup of cleanups) await cleanup();
}
await browser.close();
table.print();
