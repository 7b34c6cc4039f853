// What a user of the real `dsh web` waits for: a shell call with and without the plugin, and the panel.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { createHost, eventually, PLUGIN } from "../hosts/dsh/driver/host.mjs";
import { bash } from "../hosts/dsh/driver/model.mjs";
import { openPage } from "../hosts/dsh/driver/page.mjs";
import { launchBrowser } from "../support/browser.mjs";
import { Table } from "./table.mjs";
import { median, race } from "./timing.mjs";
import { projectTree, shadowGit } from "./trees.mjs";

const ROUNDS = 10;
const CALLS = 10;

execFileSync(process.execPath, ["--import", "tsx", "plugin-dsh/build.mts"], { stdio: "ignore" });
const table = new Table("DeepSeek Harness");
const [bare, host] = [await createHost(), await createHost()];
const browser = await launchBrowser();
let prompts = 0;

/** The time from each answer of the model to its next request, which holds one command. */
async function timeCalls(dsh, session, command) {
  const asked = [];
  const steps = [...Array(CALLS).fill(bash(command)), "Done."];
  await dsh.play(
    session,
    `Prompt ${++prompts}.`,
    steps.map((step) => () => asked.push(performance.now()) && step),
    // Polling the host for the turn's end would slow it.
    () => eventually(() => asked.length === steps.length),
  );
  return asked.slice(1).map((at, index) => at - asked[index]);
}

try {
  await host.add(PLUGIN);
  await Promise.all([bare.start(), host.start()]);

  for (const count of [1000, 50_000]) {
    const tree = projectTree(count);
    const command = `echo // >> '${tree.paths[0]}'`;
    const git = shadowGit(tree.root, join(host.folder, `git-${count}`));
    git.checkpoint();
    const sessions = [await bare.session(tree), await host.session(tree)];
    // Untimed: the first command waits for the first capture.
    await timeCalls(host, sessions[1], command);
    const times = [[], []];
    for (let round = 0; round < ROUNDS; round++) {
      for (const [index, dsh] of [bare, host].entries())
        times[index].push(...(await timeCalls(dsh, sessions[index], command)));
    }
    const prepare = () => execFileSync("sh", ["-c", command], { cwd: tree.root });
    const { shadow } = await race({ shadow: { prepare, run: git.checkpoint } });
    const [without, withPlugin] = times.map(median);
    table.under(`shell call without the plugin, ${count} files`, { ours: without });
    table.under(`shell call with the plugin, ${count} files`, { ours: withPlugin });
    const peers = { "shadow-git checkpoint": shadow.median };
    table.versus(`added to a shell call, ${count} files`, {
      // Two medians cannot show a difference of less than a millisecond.
      ours: Math.max(withPlugin - without, 1),
      peers,
      target: 2,
    });
    table.under("  against the in-process limit", { ours: withPlugin - without, limit: 3 });
  }

  await host.api("workspace.create", { path: host.project("panel").root });
  const ui = await openPage(browser, host);
  await ui.play(1, "Make files", [bash("for n in $(seq 200); do seq 300 > file-$n.txt; done")]);
  await ui.page.reload();
  await ui.card(1).waitFor();
  const opening = await ui.button("Review Turn 1").evaluate(async (button) => {
    const start = performance.now();
    button.click();
    const shown = () =>
      document.querySelector(".turnback-column turnback-view")?.shadowRoot?.querySelector(".line");
    while (!shown()) await new Promise(requestAnimationFrame);
    return performance.now() - start;
  });
  table.under("click to first diff row, 200 files", { ours: opening });
} finally {
  await Promise.all([browser.close(), bare.close(), host.close()]);
}
table.print();
