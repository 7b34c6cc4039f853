/** Serves the stand-in app on loopback, and opens it in Chromium. */
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { hostEsbuild, hostModules } from "./compile.mjs";

const TOKENS =
  "surface0 surface1 surface2 border foreground foregroundMuted accent accentForeground statusSuccess statusWarning statusDanger";
const THEMES = {
  light: "#ffffff #fafafa #efeff1 #dedee3 #1a1a1e #65656e #20744a #ffffff #15803d #a15c07 #b91c1c",
  dark: "#181b1a #1e2120 #2b2f2e #333836 #fafafa #a1a5a4 #20744a #ffffff #58c27d #e2b04a #f0837b",
};

let bundling;

function appScript() {
  const from = (name) => join(hostModules(), name);
  bundling ??= hostEsbuild().build({
    entryPoints: [fileURLToPath(new URL("app.jsx", import.meta.url))],
    bundle: true,
    write: false,
    jsx: "automatic",
    define: { "process.env.NODE_ENV": '"production"', global: "globalThis" },
    alias: {
      react: from("react"),
      "react-dom": from("react-dom"),
      zod: from("zod"),
      "react-native": from("react-native-web"),
    },
  });
  return bundling.then(({ outputFiles }) => outputFiles[0].text);
}

/** Shows an agent's conversation as it is now. The test fails if the page throws. */
export async function openApp(t, browser, paseo, agent, options = {}) {
  const { width = 1280, height = 720, sideWidth = 820, theme = "light", locale = "en-US" } = options;
  const colors = Object.fromEntries(
    TOKENS.split(" ").map((token, index) => [token, THEMES[theme].split(" ")[index]]),
  );
  const script = await appScript();
  const server = createServer(async (request, response) => {
    const [, kind, name] = request.url.split("/");
    if (kind === "rpc") {
      return paseo.rpc(name, await json(request)).then(
        (answer) => response.end(JSON.stringify(answer)),
        ({ message }) => response.writeHead(500).end(message),
      );
    }
    const { id, workspaceId, rows } = agent;
    const setup = {
      agent: { id, workspaceId },
      rows,
      later: paseo.later,
      theme: { colors },
      sideWidth,
      source: paseo.clientSource,
    };
    if (kind === "app.js") return response.end(`globalThis.setup = ${JSON.stringify(setup)};\n${script}`);
    response.setHeader("content-type", "text/html; charset=utf-8");
    return response.end(
      '<!doctype html><body style="margin:0"><div id="root"></div><script src="/app.js"></script>',
    );
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  const page = await browser.newPage({ viewport: { width, height }, locale });
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  t.after(async () => {
    await page.close();
    server.close().closeAllConnections();
    assert.deepEqual(errors, []);
  });
  await page.goto(`http://127.0.0.1:${server.address().port}/`);
  return page;
}
