import { mkdirSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { launchBrowser } from "../../../support/browser.mjs";
import { startServer } from "./server.mjs";
import { windowOf } from "./window.mjs";

export { story } from "./steps.mjs";
export { eventually } from "./window.mjs";

/** code-server and Chromium. `t.after` is given the clean-up; the options are those of `startServer`. */
export async function setUpEditor(t, options) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "turnback-vscode-")));
  const home = join(folder, "home");
  mkdirSync(home);
  const server = await startServer(home, options);
  const browser = await launchBrowser(
    "--disable-background-networking",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
  );
  t.after(async () => {
    await browser.close();
    await server.stop();
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  });

  /** Opens a folder or a .code-workspace file. */
  async function openWindow(path, { userAgent, language } = {}) {
    const page = await browser.newPage({ viewport: { width: 1200, height: 820 }, userAgent });
    // This is how a language pack sets the editor's language.
    if (language) await page.addInitScript(`globalThis._VSCODE_NLS_LANGUAGE = "${language}"`);
    const kind = path.endsWith(".code-workspace") ? "workspace" : "folder";
    await page.goto(`${server.url}?${kind}=${encodeURIComponent(path)}`, { timeout: 120_000 });
    await page.locator(".statusbar-item").first().waitFor({ timeout: 120_000 });
    return windowOf(page);
  }

  // The extension is given no TURNBACK_HOME, so this is where it looks.
  const store = join(
    home,
    process.platform === "darwin" ? "Library/Application Support" : ".local/share",
    "turnback",
  );
  return { folder, home, store, server, openWindow };
}
