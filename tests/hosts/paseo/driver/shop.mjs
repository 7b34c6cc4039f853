/** A project with one recorded turn, and the browser that the tests of the views share. */
import assert from "node:assert/strict";
import { after } from "node:test";
import { launchBrowser, screenshot } from "../../../support/browser.mjs";
import { openApp } from "./browser.mjs";
import { startPaseo } from "./daemon.mjs";

export const CART = `import { type Item, priceOf } from "./items";

/** What the customer pays, in cents. */
export function total(items: Item[]): number {
  let sum = 0;
  for (const item of items) {
    sum += priceOf(item) * item.count;
  }
  return sum;
}

export function isEmpty(items: Item[]): boolean {
  return items.length === 0;
}

export function countOf(items: Item[]): number {
  return items.reduce((count, item) => count + item.count, 0);
}

export function describe(items: Item[]): string {
  const label = "items";
  return \`\${countOf(items)} \${label}\`;
}
`;
const PROJECT = {
  "src/cart/total.ts": CART,
  "src/legacy-coupons.ts": "export const coupons = [];\n",
  "package.json": '{\n  "name": "shop",\n  "version": "1.4.0"\n}\n',
  "docs/价格说明.md": "# 价格\r\n\r\n按件计价。\r\n",
  "CHANGELOG.md": "# Changes\n",
};

export const browser = await launchBrowser();
after(() => browser.close());

export const button = (scope, name) => scope.getByRole("button", { name, exact: typeof name === "string" });
export const shot = (page, name) => screenshot(page, `paseo-${name}`);
export const sees = (scope, text) => scope.getByText(text).first().waitFor();
export const reviewIn = (page) => page.getByRole("region");

export async function shop(t, options) {
  const paseo = await startPaseo(t, PROJECT, options);
  const before = paseo.snapshot();
  const agent = paseo.agent();
  await agent.turn("Add discount codes to the cart, and bump the version.", async (turn) => {
    await turn.edit(
      "src/cart/total.ts",
      "total(items: Item[]): number {",
      "total(items: Item[], code?: string): number {",
    );
    await turn.edit(
      "src/cart/total.ts",
      "  return sum;",
      "  // Never below zero, whatever the code.\n  return Math.max(0, sum - discountFor(code, sum));",
    );
    await turn.edit("src/cart/total.ts", '"items";', 'countOf(items) === 1 ? "item" : "items";');
    await turn.write(
      "src/cart/discount.ts",
      "export const discountFor = (code = '', sum = 0) => (code ? sum / 10 : 0);\n",
    );
    await turn.write("tests/discount.test.ts", "// <img src=x onerror=alert(1)>\n");
    await turn.call(
      "Edit",
      { type: "edit", filePath: "docs/价格说明.md", oldString: "按件", newString: "折后" },
      () => paseo.write({ "docs/价格说明.md": "# 价格\r\n\r\n折后计价。\r\n" }),
    );
    await turn.shell(
      "sed s/1.4/1.5/ package.json > t && mv t package.json && rm src/legacy-coupons.ts && echo '- Discounts' >> CHANGELOG.md",
    );
  });
  return { paseo, agent, before, open: (view) => openApp(t, browser, paseo, agent, view) };
}

/** No control may be cut off by the window's edge. */
export async function assertFits(page) {
  const outside = await page.getByRole("button").evaluateAll((nodes) =>
    nodes
      .filter((node) => !node.closest("[role=main]") || node.closest("[role=main]").offsetWidth > 200)
      .filter(
        (node) =>
          node.getBoundingClientRect().right > innerWidth + 1 || node.getBoundingClientRect().left < 0,
      )
      .map((node) => node.ariaLabel ?? node.textContent),
  );
  assert.deepEqual(outside, []);
}
