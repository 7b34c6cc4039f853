import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { chmodSync, lstatSync, mkdirSync, realpathSync, statSync, symlinkSync } from "node:fs";
import { test } from "node:test";
import { checkAgent, installAgent, uninstallAgent } from "turnback/host";
import { BINARY, CLI, scratch } from "../support/scratch.mjs";

const FILES = {
  "claude-code": { hooks: ".claude/settings.json", servers: ".claude.json" },
  codex: { hooks: ".codex/hooks.json", servers: ".codex/config.toml" },
};

/** A scratch folder that stands for the user's home. */
function user(t, files) {
  const home = scratch(t, files);
  const env = { PATH: process.env.PATH, HOME: home.root, USERPROFILE: home.root, TURNBACK_HOME: home.home };
  return { ...home, turnback: (args, more) => home.cli(args, { env: { ...env, ...more } }) };
}

const THEIRS = { matcher: "Bash", hooks: [{ type: "command", command: "my-linter" }] };
const JSON_STYLES = {
  "two spaces": `${JSON.stringify({ model: "x", hooks: { PreToolUse: [THEIRS], Notification: [] } }, null, 2)}\n`,
  "one line": JSON.stringify({ hooks: { Stop: [THEIRS] }, env: { A: "1" } }),
  "BOM, tabs and CRLF": '\ufeff{\r\n\t"allow": ["a",   "b"],\r\n\t"id": 12345678901234567890.0\r\n}',
  comments:
    '// mine\n{\n  "hooks": {\n    "Stop": [\n      { "hooks": [] } // why\n    ] /* ] */\n  } // end\n}\n',
  "trailing commas": '{\n    "a": 1, // one\n}\n',
  "nothing yet": "{}\n",
};
const TOML_STYLES = {
  tables:
    "# mine\nbig = 9223372036854775807\nday = 1979-05-27\n\n[mcp_servers.a] # note\ncommand = 'a'\n\n[tui]\nx = 1.0\n",
  "inline table": 'mcp_servers = { a = { command = "a" } }\n[tui]\nx=1',
  "spaces at line ends, and mixed ends":
    'a = 1  \r\n\n[mcp_servers.a] \ncommand = "a"\t\r\n\n[tui]  \nx = 1\n',
  "CRLF and a text that looks like ours": 'note = """\r\n[mcp_servers.turnback]\r\n""" # kept\r\n',
};

for (const [agent, kind, styles] of [
  ["claude-code", "hooks", JSON_STYLES],
  ["codex", "servers", TOML_STYLES],
]) {
  for (const [style, text] of Object.entries(styles)) {
    test(`${agent}, ${style}: install is idempotent, and uninstall gives back every byte`, (t) => {
      const path = FILES[agent][kind];
      const home = user(t, { [path]: text });
      const { status, stderr } = home.turnback(["install", agent]);
      assert.deepEqual([status, stderr], [0, ""]);
      assert.notEqual(home.read(path), text);
      if (style.includes("CRLF")) assert.doesNotMatch(home.read(path), /[^\r]\n/);
      const installed = home.snapshot();
      assert.match(home.turnback(["install", agent]).stdout, /already installed/);
      assert.deepEqual(home.snapshot(), installed);
      assert.equal(home.turnback(["uninstall", agent]).status, 0);
      assert.equal(home.read(path), text);
    });
  }
}

test("a file that cannot be understood is named, and nothing is written", (t) => {
  for (const [agent, kind, content] of [
    ["claude-code", "hooks", '{ "a": '],
    ["claude-code", "hooks", "[]"],
    ["claude-code", "hooks", '{"hooks": []}'],
    ["claude-code", "hooks", '{"hooks": {"Stop": {}}}'],
    ["claude-code", "hooks", Buffer.from('{"a":"\xd6\xd0"}', "latin1")],
    ["claude-code", "servers", "{,}"],
    ["codex", "servers", "model = \n[["],
  ]) {
    const home = user(t, { [FILES[agent][kind]]: content });
    const before = home.snapshot();
    const { status, stderr } = home.turnback(["install", agent]);
    assert.equal(status, 2);
    assert.doesNotMatch(stderr, /\\u000a/);
    assert.ok(stderr.includes(home.at(FILES[agent][kind])), stderr);
    assert.deepEqual(home.snapshot(), before);
  }
});

test("linked settings stay linked and keep their mode", (t) => {
  const home = user(t, { "dotfiles/claude.json": "{}" });
  chmodSync(home.at("dotfiles/claude.json"), 0o640);
  mkdirSync(home.at(".claude"));
  symlinkSync(home.at("dotfiles/claude.json"), home.at(".claude/settings.json"));
  home.turnback(["install", "claude-code"]);
  assert.ok(lstatSync(home.at(".claude/settings.json")).isSymbolicLink());
  assert.match(home.read("dotfiles/claude.json"), /PreToolUse/);
  assert.equal(statSync(home.at("dotfiles/claude.json")).mode & 0o777, 0o640);
});

test("CLAUDE_CONFIG_DIR and CODEX_HOME are honoured, and uninstall alone creates nothing", (t) => {
  const home = user(t);
  const env = { CLAUDE_CONFIG_DIR: home.at("c"), CODEX_HOME: home.at("x") };
  for (const agent of Object.keys(FILES))
    assert.match(home.turnback(["uninstall", agent], env).stdout, /not installed/);
  assert.deepEqual(home.snapshot(), {});
  for (const agent of Object.keys(FILES)) home.turnback(["install", agent], env);
  assert.deepEqual(Object.keys(home.snapshot()).sort(), [
    "c",
    "c/.claude.json",
    "c/settings.json",
    "c/skills",
    "c/skills/turnback",
    "c/skills/turnback/SKILL.md",
    "x",
    "x/config.toml",
    "x/hooks.json",
    "x/skills",
    "x/skills/turnback",
    "x/skills/turnback/SKILL.md",
  ]);
  assert.equal(JSON.parse(home.read("c/.claude.json")).mcpServers.turnback.env.TURNBACK_HOME, home.home);
  assert.doesNotMatch(home.read("x/config.toml"), /trusted_hash/);
});

test("another copy of Turnback takes the old one's place, and the user's Codex hooks keep theirs", (t) => {
  const home = user(t);
  const env = { CODEX_HOME: home.root };
  const stopGroups = () => JSON.parse(home.read("hooks.json")).hooks.Stop;
  installAgent("codex", {
    env,
    home: home.home,
    launch: { program: "/old/code", args: ["cli.js"], env: { AS_NODE: "1" } },
  });
  const settings = JSON.parse(home.read("hooks.json"));
  settings.hooks.Stop.push(THEIRS);
  home.write({ "hooks.json": JSON.stringify(settings) });
  assert.match(
    checkAgent("codex", { env, home: home.home }).problems.join(),
    /hook command fails.*server does not start/,
  );

  assert.equal(installAgent("codex", { env, home: home.home }).needsApproval, true);
  assert.doesNotMatch(home.read("hooks.json") + home.read("config.toml"), /old\/code|AS_NODE/);
  assert.deepEqual(stopGroups().slice(1), [THEIRS]);
  uninstallAgent("codex", { env });
  assert.deepEqual(stopGroups(), [{ hooks: [] }, THEIRS]);
});

test("doctor names what keeps an agent from being recorded", (t) => {
  const home = user(t);
  assert.match(home.turnback(["doctor"]).stdout, /Claude Code +not installed/);
  home.turnback(["install", "claude-code"]);
  home.run("echo 1 > a");
  const healthy = home.turnback(["doctor"]);
  assert.equal(healthy.status, 0);
  assert.match(healthy.stdout, /Claude Code +wired up.*History +sound: 1 turn/s);
  assert.match(home.turnback(["doctor"], { TURNBACK_HOME: home.folder }).stdout, /another store/);

  for (const [path, damage, problem] of [
    [".claude/settings.json", (it) => delete it.hooks.PostToolUse, /missing.*PostToolUse/],
    [".claude/settings.json", (it) => Object.assign(it, { disableAllHooks: true }), /disableAllHooks/],
    [".claude.json", (it) => delete it.mcpServers, /MCP server is missing/],
  ]) {
    const text = home.read(path);
    const settings = JSON.parse(text);
    damage(settings);
    home.write({ [path]: JSON.stringify(settings) });
    const { status, stdout } = home.turnback(["doctor"]);
    assert.equal(status, 1);
    assert.match(stdout, problem);
    home.write({ [path]: text });
  }
});

const OTHERS = {
  gemini: { ".gemini/settings.json": '{\n  // mine\n  "hooks": { "AfterTool": [{ "hooks": [] }] }\n}\n' },
  qwen: { ".qwen/settings.json": '{\n\t"mcpServers": {\n\t\t"a": {"command": "a \\ud83d"}\n\t}\n}' },
  opencode: { ".config/opencode/opencode.json": '{\n  "model": "m", // mine\n}\n' },
  copilot: { ".copilot/mcp-config.json": "{}\n" },
  pi: { ".pi/agent/mcp.json": "{}\n" },
  kimi: {
    ".kimi-code/mcp.json": "{}\n",
    ".kimi-code/config.toml":
      '# mine\n[[hooks]]\nevent = "Stop"\ncommand = "bell" # ring\n\n[models.a]\nx = 1\n',
  },
  cursor: {
    ".cursor/mcp.json": "{}\n",
    ".cursor/hooks.json": '{"version": 1, "hooks": {"stop": [{"command": "bell"}]}}',
  },
};
const filesIn = (home) => Object.keys(home.snapshot()).filter((path) => statSync(home.at(path)).isFile());

test("a bare install wires up every agent that is found, and a bare uninstall gives back every byte", (t) => {
  const theirs = Object.assign({}, ...Object.values(OTHERS));
  const home = user(t, { ...theirs, "bin/claude": "" });
  const env = { PATH: home.at("bin") };
  const { status, stdout } = home.turnback(["install"], env);
  assert.deepEqual([status, stdout.match(/^Installed Turnback in /gm).length], [0, 8]);
  assert.equal(filesIn(home).filter((path) => path.endsWith("skills/turnback/SKILL.md")).length, 8);
  const doctor = home.turnback(["doctor"], env);
  assert.deepEqual([doctor.status, doctor.stdout.match(/wired up/g).length], [0, 8]);
  assert.match(doctor.stdout, /Codex +not installed/);
  assert.equal(home.turnback(["install"], env).stdout.match(/already installed/g).length, 8);

  assert.equal(home.turnback(["uninstall"], env).status, 0);
  for (const [path, text] of Object.entries(theirs)) assert.equal(home.read(path), text, path);
  assert.deepEqual(
    filesIn(home).filter((path) => /turnback/i.test(path + home.read(path))),
    [],
  );
});

test("one agent's bad settings stop no other's install, and with no agent it says so", (t) => {
  const home = user(t);
  assert.match(home.turnback(["install"], { PATH: "" }).stderr, /No agent was found/);
  home.write({ ".gemini/settings.json": "{", ".qwen/settings.json": "{}" });
  const { status, stdout, stderr } = home.turnback(["install"], { PATH: "" });
  assert.equal(status, 2);
  assert.match(stderr + stdout, /settings\.json cannot be parsed.*Installed Turnback in Qwen Code/s);
});

test("install and doctor claim no success for a file that the agent will not read", (t) => {
  const home = user(t, { ".claude/settings.json": "{\n  // mine\n}\n" });
  const { stdout } = home.turnback(["install", "claude-code"]);
  assert.match(stdout, /will not record yet.*Claude Code will not read .*settings\.json.*line 2/s);
  assert.doesNotMatch(stdout, /Installed|Start a new/);
  assert.equal(home.turnback(["doctor"]).status, 1);
});

test("a hook whose program has gone succeeds in silence", (t) => {
  const home = user(t);
  installAgent("gemini", { env: { GEMINI_CLI_HOME: home.root }, launch: { program: home.at("gone") } });
  const [{ hooks }] = JSON.parse(home.read(".gemini/settings.json")).hooks.BeforeAgent;
  const { status, stdout, stderr } = spawnSync(hooks[0].command, { shell: true, encoding: "utf8" });
  assert.deepEqual([status, stdout, stderr], [0, "", ""]);
});

test("the hooks that release 0.1.0 wrote still pass, and install replaces them", (t) => {
  const home = user(t);
  home.turnback(["install", "claude-code", "--no-mcp"]);
  const current = home.read(".claude/settings.json");
  const former = current
    .replaceAll(" 2>/dev/null || true", "")
    .replaceAll(BINARY, `${process.execPath} ${CLI}`);
  home.write({
    ".claude/settings.json": former.replaceAll(realpathSync(BINARY), `${process.execPath} ${CLI}`),
  });
  assert.match(home.read(".claude/settings.json"), /turnback\.js hook claude-code"/);
  assert.equal(home.turnback(["doctor"]).status, 0);
  home.turnback(["install", "claude-code", "--no-mcp"]);
  assert.equal(home.read(".claude/settings.json"), current);
});

test("a skill that the user has made their own is left alone", (t) => {
  const home = user(t, { ".claude/skills/turnback/SKILL.md": "mine\n" });
  for (const command of ["install", "uninstall"])
    assert.equal(home.turnback([command, "claude-code"]).status, 0);
  assert.equal(home.read(".claude/skills/turnback/SKILL.md"), "mine\n");
});
