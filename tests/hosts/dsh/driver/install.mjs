import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { cached, installed, installedNode } from "../../../support/install.mjs";

const DSH = "0.1.0-rc.8";
const PNPM = "10.34.11";

/** DSH's own ranges float to releases of Cordis with which it does not boot. */
const overrides = {
  "@deepseek-ai/cordis": "4.0.1",
  "@deepseek-ai/cordis-plugin-group": "1.0.1",
  "@deepseek-ai/cordis-plugin-hmr": "1.0.16",
  "@deepseek-ai/cordis-plugin-include": "1.0.6",
  "@deepseek-ai/cordis-plugin-loader": "1.0.2",
  "@deepseek-ai/cordis-plugin-timer": "1.1.3",
};

/** Installs DSH with the Node and the pnpm that it needs. `path` finds those two first. */
export function installDsh() {
  const node = installedNode();
  const pnpm = join(installed(`pnpm-${PNPM}`, `pnpm@${PNPM}`), ".bin/pnpm");
  const path = [dirname(node), dirname(pnpm), process.env.PATH].join(delimiter);
  const folder = cached(`dsh-${DSH}`, (cwd) => {
    const manifest = { private: true, dependencies: { "@deepseek-ai/dsh": DSH }, pnpm: { overrides } };
    writeFileSync(join(cwd, "package.json"), JSON.stringify(manifest));
    // npm takes many minutes to resolve this tree.
    execFileSync(pnpm, ["install", "--config.node-linker=hoisted", "--reporter=silent"], {
      cwd,
      env: { ...process.env, PATH: path },
      stdio: ["ignore", "inherit", "inherit"],
    });
  });
  return { node, path, program: join(folder, "node_modules/@deepseek-ai/dsh/lib/bin.js") };
}
