import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";
import { installed, REPOSITORY } from "./install.mjs";

const NAMES = ["chromium", "chromium-browser", "google-chrome"];

/** Starts `$CHROMIUM`, or the first Chromium on PATH, or else an installed Chrome. */
export function launchBrowser(...flags) {
  const onPath = process.env.PATH.split(delimiter).flatMap((folder) =>
    NAMES.map((name) => join(folder, name)),
  );
  const executablePath = process.env.CHROMIUM ?? onPath.find((path) => existsSync(path));
  const args = ["--disable-gpu", "--disable-quic", ...flags];
  return chromium.launch({ args, ...(executablePath ? { executablePath } : { channel: "chrome" }) });
}

/** Later releases send a WebDriver command that Firefox ESR does not know. */
const FIREFOX_DRIVER = "1.62.1";

/** Starts a stock Firefox, which is driven over WebDriver BiDi. */
export function launchFirefox(executablePath) {
  const modules = installed(`playwright-${FIREFOX_DRIVER}`, `playwright-core@${FIREFOX_DRIVER}`);
  const { firefox } = createRequire(import.meta.url)(join(modules, "playwright-core"));
  return firefox.launch({ channel: "moz-firefox", executablePath });
}

/** Saves it in `.cache/screenshots`. */
export const screenshot = (page, name) =>
  page.screenshot({ path: join(REPOSITORY, ".cache/screenshots", `${name}.png`), animations: "disabled" });
