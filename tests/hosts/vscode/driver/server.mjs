import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { REPOSITORY } from "../../../support/install.mjs";

const VERSION = "4.114.0";
const PREFIX = join(REPOSITORY, ".cache", `code-server-${VERSION}`);

const QUIET = {
  "telemetry.telemetryLevel": "off",
  "update.mode": "none",
  "extensions.autoUpdate": false,
  "extensions.autoCheckUpdates": false,
  "extensions.ignoreRecommendations": true,
  "workbench.startupEditor": "none",
  "workbench.enableExperiments": false,
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.tips.enabled": false,
  "chat.disableAIFeatures": true,
  "typescript.disableAutomaticTypeAcquisition": true,
  "typescript.tsserver.useSyntaxServer": "always",
  "json.schemaDownload.enable": false,
  "remote.autoForwardPorts": false,
  "editor.scrollBeyondLastLine": false,
  "editor.minimap.enabled": false,
  "comments.openView": "never",
  "editor.quickSuggestions": { other: "off" },
  // Saving by itself, the default in a browser, would hide faults with unsaved typing.
  "files.autoSave": "off",
};

function installCodeServer() {
  if (existsSync(join(PREFIX, "bin/code-server"))) return;
  const args = ["create", "-y", "-q", "-p", PREFIX, "-c", "conda-forge", `code-server=${VERSION}`];
  try {
    execFileSync("micromamba", args, { stdio: ["ignore", "ignore", "inherit"] });
  } catch (cause) {
    throw new Error("These tests install code-server from conda-forge, and need micromamba on PATH.", {
      cause,
    });
  }
}

const { version } = JSON.parse(readFileSync(join(REPOSITORY, "plugin-vscode/package.json")));
const VSIX = join(REPOSITORY, `dist/turnback-${version}.vsix`);

/** The real code-server on loopback, with an empty environment, its own home and the packaged extension. */
export async function startServer(home, { settings, trust = false } = {}) {
  installCodeServer();
  const data = join(home, "editor");
  const node = join(PREFIX, "bin/node");
  const common = [join(PREFIX, "share/code-server/out/node/entry.js"), "--user-data-dir", data];
  const env = { HOME: home, PATH: "/usr/bin:/bin", EXTENSIONS_GALLERY: "{}" };
  const install = (file) => execFileSync(node, [...common, "--install-extension", file, "--force"], { env });
  mkdirSync(join(data, "User"), { recursive: true });
  writeFileSync(join(data, "User/settings.json"), JSON.stringify({ ...QUIET, ...settings }));
  install(VSIX);

  const flags = [
    ...["--bind-addr", "127.0.0.1:0", "--auth", "none", "--disable-telemetry", "--disable-update-check"],
    ...["--disable-proxy", "--disable-getting-started-override"],
    ...(trust ? [] : ["--disable-workspace-trust"]),
  ];
  // It has children of its own, so it gets a process group to be stopped by.
  const child = spawn(node, [...common, ...flags], {
    env,
    detached: true,
    stdio: ["ignore", "pipe", "ignore"],
  });
  const kill = () => child.exitCode === null && process.kill(-child.pid, "SIGKILL");
  process.once("exit", kill);
  let output = "";
  const url = await new Promise((resolve, reject) => {
    child.once("exit", () => reject(new Error(`code-server did not start:\n${output}`)));
    child.stdout.on("data", (chunk) => {
      output += chunk;
      const address = /listening on (http:\S+)\s/.exec(output)?.[1];
      if (address) resolve(address);
    });
  });
  async function stop() {
    process.off("exit", kill);
    if (kill()) await once(child, "exit");
  }
  return { url, data, install, stop };
}
