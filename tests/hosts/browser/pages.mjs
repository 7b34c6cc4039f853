import assert from "node:assert/strict";
import { after } from "node:test";
import axe from "axe-core";
import { launchBrowser, launchFirefox } from "../../support/browser.mjs";

export const PREVIEW = new URL("../../../bindings/dist/preview.html", import.meta.url).href;

export const { FIREFOX } = process.env;

const browser = await (FIREFOX ? launchFirefox(FIREFOX) : launchBrowser());
after(() => browser.close());

/** Opens a page whose test fails on any script error, and on any request beyond its own address. */
export async function openPage(t, url, { width = 1440, height = 900, ...options } = {}) {
  const context = await browser.newContext({ viewport: { width, height }, locale: "en-US", ...options });
  const page = await context.newPage();
  const faults = [];
  page.setDefaultTimeout(15_000);
  page.on("pageerror", (error) => faults.push(error.message));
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
