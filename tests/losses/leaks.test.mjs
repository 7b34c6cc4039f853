import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync, rmSync } from "node:fs";
import { test } from "node:test";
import { HISTORY_TOOLS } from "turnback/host";
import { BINARY } from "../support/scratch.mjs";
import { LINUX_ONLY, lines, projectWith } from "./project.mjs";

/** Made here, so that no scanner takes this file for a leak. */
const TOKEN = `ghp_${"A7b2C9".repeat(6)}`;
const ENV = "DATABASE=opensesame\nREGION=the-far-north\n";

const ask = (host, name, args) =>
  HISTORY_TOOLS.find((tool) => tool.name === name)
    .run(host.workspace, args)
    .catch(({ message }) => message);

test("files with the usual names of secrets reach no export", (t) => {
  const paths = `terraform.tfstate.backup prod.tfvars.json credentials.csv secrets.properties secrets.yaml.bak
    server.key.bak .envrc.local .kube/config .docker/config.json secrets/db.txt`.split(/\s+/);
  const project = projectWith(t, Object.fromEntries(paths.map((path) => [path, `opensesame ${path}\n`])));
  project.run(`for f in ${paths.join(" ")}; do echo more >> $f; done`);
  const { page, said } = project.exported();
  assert.doesNotMatch(page, /opensesame/);
  for (const path of paths) assert.ok(said.includes(path), path);
});

test("a token in a source file or a prompt is withheld, and that is said", async (t) => {
  const project = projectWith(t, { "a.js": lines(9), "b.js": `"${TOKEN}"\n` });
  const host = project.host();
  await host.beginTurn("one", `Log in with ${TOKEN}, please`);
  const end = await host.beginCall("one", { kind: "shell" });
  project.write({ "a.js": `const shown = "${TOKEN}";\n${lines(9)}`, "b.js": `"${TOKEN}x"\n` });
  await end();
  await host.endTurn("one");

  const { page, said } = project.exported();
  assert.ok(!page.includes(TOKEN) && page.includes("const shown") && page.includes(", please"));
  for (const place of ["the prompt of turn 1", "a.js", "b.js"])
    assert.ok(said.includes(`${place}: GitHub token`), said);
  for (const [name, args] of [
    ["read_version", { path: "a.js", sha256: 2 }],
    ["diff_versions", { path: "a.js", from: 1, to: 2 }],
    ["search_versions", { query: "shown" }],
  ])
    assert.match(await ask(host, name, args), /const shown = "\[withheld: GitHub token\]"/);
  assert.match(await ask(host, "search_versions", { query: TOKEN.slice(0, 9) }), /No match/);
  for (const { name } of HISTORY_TOOLS.filter((tool) => /timeline|list/.test(tool.name)))
    for (const args of [{}, { turn: 1 }, { path: "a.js" }])
      assert.ok(!(await ask(host, name, args)).includes(TOKEN), name);
  assert.equal(project.undo().verdict, "done");
  assert.equal(project.read("b.js"), `"${TOKEN}"\n`);
});

for (const script of [
  "echo KEY=opensesame > .env",
  "API_TOKEN=opensesame true --password opensesame",
  "printf opensesame > id_rsa",
  "echo db: opensesame > local.cfg",
]) {
  test(`a secret in a command line reaches no export: ${script}`, (t) => {
    const project = projectWith(t, { ".gitignore": "*.cfg\n" });
    project.run(`${script}; echo 1 > a`);
    assert.doesNotMatch(project.exported().page, /opensesame/);
  });
}

for (const script of [
  "cp .env notes; echo more >> notes",
  "cat .env >> notes",
  "sed 's/^/export /' .env > copy",
  `python3 -c "open('copy', 'w', encoding='utf-16').write(open('.env').read())"`,
  "sed s/north/south/ .env > copy",
]) {
  test(`an edited copy of a private file is private: ${script}`, (t) => {
    const project = projectWith(t, { ".env": ENV, notes: lines(20) });
    project.run(`${script}; echo shown > other`);
    const { page, said } = project.exported();
    assert.doesNotMatch(page, /opensesame/);
    assert.doesNotMatch(said, /other/);
  });
}

test("forget follows a file back through its names, and spares a new file that took one", async (t) => {
  const project = projectWith(t, { first: `${lines(20)}opensesame\n`, third: "replaced\n" });
  project.run("mv first second; echo more >> second");
  project.run("echo again >> second");
  project.run("mv second third");
  project.run("echo unrelated > first");
  assert.match(project.cli(["forget", "third"]).stdout, /first, second/);
  const host = project.host();
  assert.match(await ask(host, "search_versions", { query: "opensesame" }), /No match/);
  assert.match(await ask(host, "search_versions", { query: "unrelated" }), /first/);
});

test("a copy of a private file is private after that was forgotten", (t) => {
  const project = projectWith(t, { ".env": ENV, "a.key": "opensesame" });
  project.run("true");
  for (const path of [".env", "a.key"]) project.cli(["forget", path]);
  project.run("cp a.key exact; cp .env edited; echo more >> edited");
  assert.doesNotMatch(project.exported().page, /opensesame/);
});

test("a forget that was killed is finished by the next", LINUX_ONLY, (t) => {
  if (spawnSync("strace", ["-o", "/dev/null", "true"]).status !== 0) return t.skip("It needs strace");
  const project = projectWith(t);
  const holds = () => project.storeFiles().some((file) => readFileSync(file).includes("ZQ9fk2Lx7pW"));
  let kills = 0;
  for (const write of [20, 40, 60, 80, 100, 140]) {
    rmSync(project.home, { recursive: true, force: true });
    project.write({ secret: "\0\x01ZQ9fk2Lx7pW\xff" });
    project.run("echo >> secret");
    assert.ok(holds());
    const args = [
      "-f",
      "-o",
      "/dev/null",
      "-e",
      `inject=pwrite64:signal=KILL:when=${write}`,
      BINARY,
      "forget",
      "secret",
    ];
    if (spawnSync("strace", args, { cwd: project.root, env: project.env }).status !== 0) kills++;
    project.cli(["forget", "secret"]);
    assert.ok(!holds(), `killed at write ${write}`);
  }
  assert.ok(kills > 1);
});
