// What `npm run package` put in dist/, used from outside the checkout.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { extname, join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { buildSync } from "esbuild";
import { launchBrowser } from "../../support/browser.mjs";
import { installed, installedNode, REPOSITORY } from "../../support/install.mjs";
import { scratch } from "../../support/scratch.mjs";

const { version } = JSON.parse(readFileSync(join(REPOSITORY, "package.json"), "utf8"));
const tarball = join(REPOSITORY, "dist", `turnback-${version}.tgz`);
const tools = installed("package-tools", "publint@0.3", "@arethetypeswrong/cli@0.18", "vite@7");
const NODES = { 20: installedNode("20.20.2"), 24: installedNode() };

const run = (program, args, options) => execFileSync(program, args, { encoding: "utf8", ...options });

function consumerOf(source, ...flags) {
  const folder = mkdtempSync(join(tmpdir(), "turnback-consumer-"));
  after(() => rmSync(folder, { recursive: true, force: true }));
  run("npm", ["install", "--prefix", folder, "--loglevel=error", ...flags, source]);
  return folder;
}

/** With no PATH there is no Rust, and no git either. */
function recordsAndUndoes(t, consumer, node) {
  const project = scratch(t, { a: "old\n" });
  const options = { cwd: project.root, env: { TURNBACK_HOME: project.home } };
  const turnback = (...args) => run(node, [join(consumer, "node_modules/.bin/turnback"), ...args], options);
  turnback("run", "--", "/bin/sh", "-c", "echo new > a");
  assert.match(turnback("diff"), /-old\n\+new/);
  turnback("export", "-o", "../turn.html");
  turnback("undo");
  assert.equal(project.read("a"), "old\n");
}

const consumer = consumerOf(tarball, "--ignore-scripts");

for (const [major, node] of Object.entries(NODES)) {
  test(`the tarball records and undoes a turn on Node ${major}`, (t) => recordsAndUndoes(t, consumer, node));

  test(`the library and the SDK load by import and by require on Node ${major}`, () => {
    const use = `console.log(library.diff("a\\n", "b\\nc\\n").added, host.describeCall("1", "Bash", {}).reach)`;
    for (const [type, load] of Object.entries({ module: "await import", commonjs: "require" })) {
      const code = `const library = ${load}("turnback"), host = ${load}("turnback/host"); ${use}`;
      assert.equal(run(node, [`--input-type=${type}`, "-e", code], { cwd: consumer }), "2 anywhere\n");
    }
  });
}

test("the standalone program records, exports and undoes with no Node", (t) => {
  const project = scratch(t, { a: "old\n" });
  const name = `turnback-cli-${version}-${process.platform}-${process.arch}`;
  run("tar", ["-xzf", join(REPOSITORY, "dist", `${name}.tgz`)], { cwd: project.folder });
  const options = { cwd: project.root, env: { TURNBACK_HOME: project.home } };
  const turnback = (...args) => run(join(project.folder, name, "turnback"), args, options);
  assert.equal(turnback("--version"), `${version}\n`);
  turnback("run", "--", "/bin/sh", "-c", "echo new > a");
  turnback("export", "-o", "../turn.html");
  turnback("undo");
  assert.equal(project.read("a"), "old\n");
});

test("installed from a git URL, it builds itself and works", (t) => {
  const fromGit = consumerOf(`git+${pathToFileURL(REPOSITORY)}`);
  for (const node of Object.values(NODES)) recordsAndUndoes(t, fromGit, node);
});

test("publint, attw and cargo package pass", () => {
  run(join(tools, ".bin/publint"), ["run", tarball, "--strict"]);
  run(join(tools, ".bin/attw"), [tarball, "--profile", "node16", "--exclude-entrypoints", "diff.wasm"]);
  run("cargo", ["package", "--quiet", "--allow-dirty", "-p", "turnback-core"], { cwd: REPOSITORY });
});

test("each package holds its README and licence", () => {
  const packages = readdirSync(join(REPOSITORY, "dist")).map((name) => join(REPOSITORY, "dist", name));
  assert.ok(packages.length >= 4);
  for (const path of packages) {
    const list = { ".tgz": () => run("tar", ["-tf", path]), ".vsix": () => readFileSync(path, "latin1") }[
      extname(path)
    ];
    const names = list?.() ?? readdirSync(path).join();
    assert.ok(/readme\.md/i.test(names) && /LICENSE/.test(names), path);
  }
});

test("pages built by Vite and esbuild, a worker and a script tag all diff", async (t) => {
  const write = (name, text) => writeFileSync(join(consumer, name), text);
  const answer = `diff("a\\n", "b\\nc\\n").added`;
  const show = (value) => `document.title = "added " + ${value}`;
  write("worker.js", `import { diff, init } from "turnback"; init().then(() => postMessage(${answer}));`);
  write(
    "vite.js",
    `import { diff, init } from "turnback";
    const worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
    worker.onmessage = ({ data }) => init().then(() => { if (data === 2) ${show(answer)}; });`,
  );
  write("index.html", '<script type="module" src="/vite.js"></script>');
  run(join(tools, ".bin/vite"), ["build", "--base=./", "--logLevel=error"], { cwd: consumer });

  const contents = `import { diff, init } from "turnback"; import url from "turnback/diff.wasm"; await init(url); ${show(answer)}`;
  buildSync({
    stdin: { contents, resolveDir: consumer },
    bundle: true,
    format: "esm",
    loader: { ".wasm": "file" },
    outfile: join(consumer, "bundle.js"),
  });
  write("esbuild.html", '<script type="module" src="bundle.js"></script>');
  write(
    "script.html",
    `<script src="node_modules/turnback/bindings/dist/turnback.js"></script>
    <script>turnback.init().then(() => { ${show(`turnback.${answer}`)} })</script>`,
  );

  const TYPES = { ".html": "text/html", ".js": "text/javascript", ".wasm": "application/wasm" };
  const server = createServer(({ url }, response) => {
    const path = join(consumer, url);
    if (existsSync(path)) response.setHeader("content-type", TYPES[extname(path)]).end(readFileSync(path));
    else response.writeHead(404).end();
  }).listen(0, "127.0.0.1");
  const browser = await launchBrowser();
  t.after(() => Promise.all([browser.close(), server.close()]));
  for (const name of ["dist/index.html", "esbuild.html", "script.html"]) {
    const page = await browser.newPage();
    await page.goto(`http://127.0.0.1:${server.address().port}/${name}`);
    await page.waitForFunction(() => document.title);
    assert.equal(await page.title(), "added 2", name);
  }
});
