/**
 * From pressing Review to the first painted line of the diff, in the stand-in for Paseo, with a plugin just
 * loaded. The newest turn's card fetches a small review ahead of the press, and an older one's does not.
 * The peers are web diff viewers, timed from when they ask for a patch that is ready-made.
 */
import { execFileSync } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { openApp } from "../hosts/paseo/driver/browser.mjs";
import { startPaseo } from "../hosts/paseo/driver/daemon.mjs";
import { launchBrowser } from "../support/browser.mjs";
import { CASES, patchOf, side, watch } from "./review-cases.mjs";
import { servePeers } from "./review-peers.mjs";
import { Table } from "./table.mjs";
import { median } from "./timing.mjs";

const ROUNDS = 5;
/** A peer that has not painted by then is given this as its time, and sits out the other rounds. */
const PATIENCE_MS = 20_000;
const VIEWPORT = { width: 1440, height: 900 };

execFileSync(process.execPath, ["--import=tsx", "plugin-paseo/build.mts"], { stdio: "inherit" });
const browser = await launchBrowser();

/** Runs `work` with a stand-in for a test, which undoes what was set up. */
async function scoped(work) {
  const cleanups = [];
  const result = await work({ after: (cleanup) => cleanups.push(cleanup) });
  for (const cleanup of cleanups) await cleanup();
  return result;
}

async function timePanel(scope, paseo, agent) {
  await paseo.reload();
  const page = await openApp(scope, browser, paseo, agent, VIEWPORT);
  const review = await page.getByRole("button", { name: "Review Turn 1" }).elementHandle();
  await page.evaluate(watch, "[data-testid=line]");
  return review.evaluate(async (button) => {
    const start = performance.now();
    button.click();
    return (await globalThis.painted) - start;
  });
}

async function timePeer(scope, { url, line }) {
  const page = await browser.newPage({ viewport: VIEWPORT });
  scope.after(() => page.close());
  await page.addInitScript(watch, line);
  await page.goto(url, { waitUntil: "commit" });
  const sinceAsking = async () =>
    (await globalThis.painted) - performance.getEntriesByName(`${location.origin}/patches`)[0].startTime;
  return Promise.race([page.evaluate(sinceAsking), sleep(PATIENCE_MS, PATIENCE_MS, { ref: false })]);
}

const table = new Table("Paseo review panel, on React Native Web");
for (const [name, { files }] of Object.entries(CASES)) {
  await scoped(async (scope) => {
    const paseo = await startPaseo(scope, side(files, "before"));
    const agent = paseo.agent();
    const turn = await agent.begin("Upgrade");
    await turn.call("Bash", { type: "shell", command: "upgrade" }, () => paseo.write(side(files, "after")));
    const endedAt = performance.now();
    await turn.end();
    table.under(`${name}: from its end to its card`, { ours: performance.now() - endedAt });

    const peers = await servePeers(
      scope,
      files.map((file) => ({ path: file.path, patch: patchOf(file) })),
    );
    const ours = [];
    const theirs = new Map(peers.map((peer) => [peer, []]));
    for (let round = 0; round < ROUNDS; round++) {
      ours.push(await scoped((inner) => timePanel(inner, paseo, agent)));
      for (const [peer, times] of theirs)
        if (!(times[0] > PATIENCE_MS / 4)) times.push(await scoped((inner) => timePeer(inner, peer)));
    }
    const medians = Object.fromEntries([...theirs].map(([peer, times]) => [peer.name, median(times)]));
    table.versus(`${name}: first paint`, { ours: median(ours), peers: medians, target: 2 });

    await agent.turn("Note it", (next) => next.write("NOTES.md", "Upgraded\n"));
    const older = [];
    while (older.length < ROUNDS) older.push(await scoped((inner) => timePanel(inner, paseo, agent)));
    table.versus(`${name}: the same, as an older turn`, { ours: median(older), peers: medians, target: 2 });
  });
}
await browser.close();
table.print();
