import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";
import { REPOSITORY } from "./install.mjs";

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

/** Saves it in `.cache/screenshots`. */
export const screenshot = (page, name) =>
  page.screenshot({ path: join(REPOSITORY, ".cache/screenshots", `${name}.png`), animations: "disabled" });
