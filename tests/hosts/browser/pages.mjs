import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { after } from "node:test";
import axe from "axe-core";
import { launchBrowser, launchFirefox } from "../../support/browser.mjs";

export const PREVIEW = new URL("../../../bindings/dist/preview.html", import.meta.url).href;

const { FIREFOX } = process.env;

/** Options for a test that needs more than Firefox's driver can do. */
export const chromiumOnly = (need) => ({ skip: FIREFOX && `Firefox's driver cannot ${need}` });

/** The hash of a style that Firefox's driver adds for a screenshot, and that the pages' policy refuses. */
const SCREENSHOT_STYLE = createHash("sha256").update("body {}").digest("base64");

const browser = await (FIREFOX ? launchFirefox(FIREFOX) : launchBrowser());
after(() => browser.close());

/** Opens a page whose test fails on any script error, and on any request beyond its own address. */
export async function openPage(t, url, { width = 1440, height = 900, ...options } = {}) {
  const context = await browser.newContext({ viewport: { width, height }, locale: "en-US", ...options });
  const page = await context.newPage();
  const faults = [];
  page.setDefaultTimeout(15_000);
  page.on("pageerror", ({ message }) => {
    if (!message.includes(SCREENSHOT_STYLE)) faults.push(message);
  });
  page.on("console", (message) => {
    if (message.type() === "error" && !message.text().startsWith("Failed to load"))
      faults.push(message.text());
  });
  const own = url.startsWith("file:") ? url : new URL(url).origin;
  await context.route(
    (address) => !address.href.startsWith(own),
    (route) => {
      faults.push(`asked for ${route.request().url()}`);
      return route.abort();
    },
  );
  t.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(url);
  return page;
}

export const button = (within, name) => within.getByRole("button", { name, exact: true });
export const fileIn = (page, path) => page.locator(".panel").getByRole("group", { name: path, exact: true });
export const shown = (within, text) => within.getByText(text).first().waitFor();

/** Firefox's driver fills a box by setting its value, which React takes for no change. */
export async function fill(box, text) {
  if (!FIREFOX) return box.fill(text);
  await box.selectText();
  await box.pressSequentially(text);
}

export async function axeViolations(page) {
  await page.evaluate(axe.source);
  // A control that is still fading in has too little contrast.
  await page.locator("turnback-view").evaluateAll((hosts) => {
    const animations = hosts.flatMap(({ shadowRoot }) => shadowRoot?.getAnimations() ?? []);
    for (const animation of animations) if (animation instanceof CSSTransition) animation.finish();
  });
  const { violations } = await page.evaluate(() => globalThis.axe.run());
  return violations.flatMap(({ id, nodes }) =>
    nodes.map((node) => `${id}: ${node.target} ${node.failureSummary}`),
  );
}
