// What protecting ignored files costs: the same source, alone and with each kind of ignored folder beside it.
import { randomBytes } from "node:crypto";
import {
  appendFileSync,
  cpSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { BINARY } from "../support/scratch.mjs";
import { sdkHost } from "../support/sdk-host.mjs";
import { Table } from "./table.mjs";
import { race, shellIn } from "./timing.mjs";
import { projectTree } from "./trees.mjs";

const scratch = mkdtempSync(join(tmpdir(), "turnback-bench-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));
const source = projectTree(5000);

function fill(folder, count, size, bytesOf = randomBytes) {
  for (let index = 0; index < count; index++) {
    mkdirSync(join(folder, `${index % 100}`), { recursive: true });
    writeFileSync(join(folder, `${index % 100}/${index}`), bytesOf(size));
  }
}

const IGNORED = {
  nothing() {},
  "a target folder of 20,000 files": (root) => fill(join(root, "target"), 20_000, 100),
  "20 node_modules of 2,000 files"(root) {
    for (let index = 0; index < 20; index++) fill(join(root, `packages/${index}/node_modules`), 2000, 100);
  },
  "500 text files"(root) {
    const lines = (size) => randomBytes(size).toString("hex").replace(/.{40}/g, "$&\n");
    fill(join(root, "data"), 500, 5000, lines);
  },
  "5 GB of data in 500 files": (root) => fill(join(root, "data"), 500, 10_000_000),
};

const projects = {};
const table = new Table("Ignored files beside 5,000 files of source (medians)");
for (const [name, add] of Object.entries(IGNORED)) {
  const [root, home] = ["root-", "home-"].map((prefix) => mkdtempSync(join(scratch, prefix)));
  cpSync(source.root, root, { recursive: true });
  writeFileSync(join(root, ".gitignore"), "/target\n/data\nnode_modules\n");
  add(root);
  const host = sdkHost(root, home, { resident: true });
  const start = performance.now();
  await host.workspace.capture();
  table.under(`first capture, with ${name}`, { ours: performance.now() - start });
  await host.beginTurn("calls", "a prompt");
  await host.workspace.idle();
  projects[name] = { root, home, host };
}

async function compare(what, contender, rounds) {
  const entries = Object.entries(projects).map(([name, project]) => [name, contender(project)]);
  const { nothing, ...others } = await race(Object.fromEntries(entries), { rounds });
  table.under(what, { ours: nothing.median });
  for (const [name, { median }] of Object.entries(others)) {
    table.under(`  more with ${name}`, { ours: (median / nothing.median - 1) * 100, limit: 10, unit: "%" });
  }
}

const shellCall =
  ({ root, host }) =>
  async () => {
    const end = await host.beginCall("calls", { kind: "shell" });
    appendFileSync(join(root, source.paths[0]), "// more\n");
    await end();
  };
await compare("a shell call in-process", shellCall, 400);

for (const { host } of Object.values(projects)) {
  await host.endTurn("calls");
  await host.close();
}
const run =
  ({ root, home }) =>
  () =>
    shellIn(root, { TURNBACK_HOME: home })('"$1" run -- /bin/true', BINARY);
await compare("turnback run, which scans", run, 30);

const { home } = Object.values(projects).at(-1);
const sizes = readdirSync(home, { recursive: true }).map((path) => statSync(join(home, path)).size);
const stored = sizes.reduce((total, size) => total + size, 0) / 2 ** 20;
table.under("the store with 5 GB of data, source included", { ours: stored, limit: 1024 + 20, unit: "MiB" });
table.print();
