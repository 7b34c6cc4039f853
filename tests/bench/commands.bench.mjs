// What people and hooks type, beside jj and shadow git. Each figure is of whole processes, from outside.
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { BINARY } from "../support/scratch.mjs";
import { startRecorder } from "./resident.mjs";
import { Table } from "./table.mjs";
import { race, shellIn } from "./timing.mjs";
import { projectTree, shadowGit, toucher } from "./trees.mjs";

const scratch = mkdtempSync(join(tmpdir(), "turnback-bench-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));
const [home, gitFolder] = ["home", "git"].map((name) => join(scratch, name));
// It does nothing, but Turnback cannot tell that by its name.
copyFileSync("/usr/bin/true", join(scratch, "work"));
const table = new Table("The command line (medians)");
const CHECKPOINT = "git add -A && git write-tree";
const SNAPSHOT = "jj util snapshot";

/** Each contender has a shell, and a way to change files. jj keeps its store in the tree, so it has a copy. */
function contenders(count) {
  const [tree, copy] = [projectTree(count), projectTree(count, "jj")];
  const PATH = [dirname(BINARY), scratch, process.env.PATH].join(delimiter);
  const within = (own, env) => ({ ...own, touch: toucher(own), sh: shellIn(own.root, { ...env, PATH }) });
  const user = { JJ_CONFIG: "/dev/null", JJ_USER: "A", JJ_EMAIL: "a@example.com", HOME: scratch };
  const identity = { GIT_AUTHOR_NAME: "A", GIT_COMMITTER_NAME: "A", EMAIL: "a@example.com" };
  return {
    ours: within(tree, { TURNBACK_HOME: home }),
    git: within(tree, { ...shadowGit(tree.root, gitFolder).env, ...identity }),
    jj: within(copy, user),
  };
}

function versus(name, { ours, ...others }, target) {
  const peers = Object.fromEntries(Object.entries(others).map(([peer, times]) => [peer, times.median]));
  table.versus(name, { ours: ours.median, peers, target });
}

async function firstCapture({ ours, git, jj }, files) {
  const afresh = ({ root, paths, sh }, store, script) => ({
    prepare() {
      rmSync(store, { recursive: true, force: true });
      // The system may have dropped the files from its cache since the last round.
      for (const path of paths) readFileSync(join(root, path));
      execFileSync("sync");
    },
    run: () => sh(script),
  });
  const times = await race(
    {
      ours: afresh(ours, home, "turnback run -- work"),
      git: afresh(git, gitFolder, `git init -q && ${CHECKPOINT}`),
      jj: afresh(jj, join(jj.root, ".jj"), `jj git init --no-colocate && ${SNAPSHOT}`),
    },
    { rounds: 3, budgetMs: 20_000 },
  );
  versus(`first capture, ${files}`, times, 4);
}

const append = (paths) =>
  `for file in ${paths.map((path) => `'${path}'`).join(" ")}; do echo "// $$" >> "$file"; done`;
const recordTurn = ({ sh, touch }, count) =>
  sh('turnback run -m Work -- sh -c "$1"', append(touch.next(count)));

async function reading({ ours, git, jj }, files) {
  const commit = `git update-ref HEAD "$(git commit-tree -m Work $(git rev-parse -q --verify HEAD | sed 's/^/-p /') "$(${CHECKPOINT})")"`;
  git.sh(commit);
  jj.sh("jj commit -m Start");
  for (let turn = 0; turn < 20; turn++) {
    recordTurn(ours, 3);
    git.sh(commit);
    jj.touch(3);
    jj.sh("jj commit -m Work");
  }
  for (const [command, byGit, byJj] of [
    ["log -n 20", "log -20 --numstat", "log -n 20 -r ::@- --summary"],
    ["diff", "diff-tree -p HEAD", "diff -r @- --git"],
  ]) {
    const times = await race({
      ours: () => ours.sh(`turnback ${command}`),
      git: () => git.sh(`git ${byGit}`),
      jj: () => jj.sh(`jj --ignore-working-copy ${byJj}`),
    });
    versus(`${command}, ${files}`, { ours: times.ours, jj: times.jj }, 4);
    versus("  the same", { ours: times.ours, git: times.git }, 1);
  }
}

function undos({ ours, git, jj }, count) {
  return {
    ours: { prepare: () => recordTurn(ours, count), run: () => ours.sh("turnback undo") },
    git: {
      prepare: () => [git.sh(`git tag -f before "$(${CHECKPOINT})"`), git.touch(count)],
      // Without the checkpoint first, it would know nothing of the changes, nor could it redo.
      run: () => git.sh(`${CHECKPOINT} && git read-tree --reset -u before`),
    },
    jj: { prepare: () => [jj.sh("jj new"), jj.touch(count)], run: () => jj.sh("jj restore") },
  };
}

const afterChange = ({ touch, sh }, script) => ({ prepare: () => touch(), run: () => sh(script) });

function runs({ ours, git, jj }) {
  return race({
    ours: afterChange(ours, "turnback run -- work"),
    git: afterChange(git, `${CHECKPOINT} && work && ${CHECKPOINT}`),
    jj: afterChange(jj, `${SNAPSHOT} && work && ${SNAPSHOT}`),
  });
}

async function hooks({ ours, git, jj }) {
  let serial = 0;
  const send = (hook_event_name) => {
    const call = {
      tool_name: "Bash",
      tool_input: { command: "make" },
      tool_use_id: `${Date.now() >> 20}-${serial}`,
    };
    const payload = { hook_event_name, session_id: "hooks", cwd: ours.root, prompt: "Work", ...call };
    return ours.sh('turnback hook claude-code <<< "$1"', JSON.stringify(payload));
  };
  send("UserPromptSubmit");
  const times = await race({
    ours: { prepare: () => [serial++, send("PreToolUse"), ours.touch()], run: () => send("PostToolUse") },
    git: afterChange(git, CHECKPOINT),
    jj: afterChange(jj, SNAPSHOT),
  });
  send("Stop");
  return times;
}

for (const count of (process.env.FILES ?? "5000,50000").split(",").map(Number)) {
  const [all, files] = [contenders(count), `${count.toLocaleString("en")} files`];
  const scanTarget = count < 50_000 ? 1.2 : 1.5;
  await firstCapture(all, files);
  await reading(all, files);
  versus(`undo of three files, ${files}`, await race(undos(all, 3)), 2);
  versus(`run, ${files}`, await runs(all), scanTarget);
  versus(`hook after a shell call, ${files}`, await hooks(all), scanTarget);

  const recorder = await startRecorder(all.ours.root, home);
  await recorder.send("UserPromptSubmit", { prompt: "Watch the tree" });
  await recorder.send("Stop");
  versus("  run, beside a resident recorder", await runs(all), 2);
  table.under("  hook, beside a resident recorder", { ours: (await hooks(all)).ours.median, limit: 5 });
  await recorder.close();

  const { jj, ...large } = await race(undos(all, 1000), { rounds: 5 });
  versus(`undo of 1,000 files, ${files}`, large, 2);
  versus("  the same", { ours: large.ours, jj });
}
table.print();
