import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { build } from "esbuild";

/** Each fetches a ready-made patch for every file, and draws them unified, without syntax colours. */
const PEERS = {
  diff2html: {
    css: "diff2html/bundles/css/diff2html.min.css",
    line: ".d2h-ins",
    script: `
      import { html } from "diff2html";
      fetch("/patches").then((it) => it.json()).then((patches) => {
        document.body.innerHTML = html(patches.map(({ patch }) => patch).join(""), { drawFileList: false });
      });`,
  },
  "git-diff-view": {
    css: "@git-diff-view/react/styles/diff-view-pure.css",
    line: ".diff-line",
    script: `
      import { DiffModeEnum, DiffView } from "@git-diff-view/react";
      import { createRoot } from "react-dom/client";
      fetch("/patches").then((it) => it.json()).then((patches) => {
        const views = patches.map(({ path: fileName, patch }) => (
          <DiffView key={fileName} diffViewMode={DiffModeEnum.Unified} diffViewHighlight={false}
            data={{ oldFile: { fileName }, newFile: { fileName }, hunks: [patch] }} />
        ));
        createRoot(document.body.appendChild(document.createElement("div"))).render(views);
      });`,
  },
};

async function pageOf({ css, script }) {
  const stdin = { contents: script, loader: "jsx", resolveDir: process.cwd() };
  const { outputFiles } = await build({ stdin, bundle: true, minify: true, write: false, jsx: "automatic" });
  const styles = readFileSync(new URL(import.meta.resolve(css)), "utf8");
  return `<!doctype html><meta charset="utf-8"><style>${styles}</style><body><script>${outputFiles[0].text}</script>`;
}

/** Serves the peers' pages on loopback. Gives `{ name, url, line }` for each; `line` selects a drawn line. */
export async function servePeers(scope, patches) {
  const bodies = new Map([["/patches", JSON.stringify(patches)]]);
  for (const [name, peer] of Object.entries(PEERS)) bodies.set(`/${name}`, await pageOf(peer));
  const server = createServer(({ url }, response) => response.end(bodies.get(url)));
  await once(server.listen(0, "127.0.0.1"), "listening");
  scope.after(() => server.close().closeAllConnections());
  const base = `http://127.0.0.1:${server.address().port}`;
  return Object.entries(PEERS).map(([name, { line }]) => ({ name, url: `${base}/${name}`, line }));
}
