/** A made-up session on a small shop. The browser tests replay it on real files. */

/** Gives the file's next text from its present one; `undefined` stands for no file. */
export type Rewrite = (text: string) => string | undefined;

export interface SampleStep {
  /** Missing for an edit by hand. */
  tool?: string;
  files: Record<string, Rewrite>;
}

export interface SampleTurn {
  prompt: string;
  seconds: number;
  steps: SampleStep[];
}

const swap =
  (...pairs: [from: string, to: string][]): Rewrite =>
  (text) =>
    pairs.reduce((result, [from, to]) => result.replaceAll(from, () => to), text);

const badge = (
  colour: string,
  label: string,
) => `<svg xmlns="http://www.w3.org/2000/svg" width="160" height="56">
  <rect width="160" height="56" rx="12" fill="${colour}"/>
  <text x="80" y="36" fill="#fff" font-family="sans-serif" font-size="22" text-anchor="middle">${label}</text>
</svg>
`;

const ROUNDING = `/** Rounds half a cent up, as the till does. */
export function roundCents(cents: number): number {
  return Math.floor(cents + 0.5);
}
`;

export const SAMPLE_FILES: Record<string, string> = {
  "src/cart/totals.ts": `import { roundCents } from "../util";
import type { Cart, Line } from "./types";

const FREE_SHIPPING_FROM = 5000;
const SHIPPING = 490;

export interface Totals {
  subtotal: number;
  shipping: number;
  tax: number;
  total: number;
}

/**
 * Prices are whole cents. A line is rounded on its own,
 * so that the receipt adds up as printed.
 */
function lineTotal(line: Line): number {
  return roundCents(line.unitPrice * line.quantity);
}

export function itemCount(cart: Cart): number {
  return cart.lines.reduce((count, line) => count + line.quantity, 0);
}

export function isEmpty(cart: Cart): boolean {
  return cart.lines.length === 0;
}

export function weight(cart: Cart): number {
  return cart.lines.reduce((grams, line) => grams + line.grams, 0);
}

function shippingFor(subtotal: number): number {
  if (subtotal === 0) return 0;
  return subtotal >= FREE_SHIPPING_FROM ? 0 : SHIPPING;
}

export function totals(cart: Cart): Totals {
  const subtotal = cart.lines.map(lineTotal).reduce((a, b) => a + b, 0);
  const shipping = shippingFor(subtotal);
  const tax = roundCents(subtotal * cart.taxRate);
  return { subtotal, shipping, tax, total: subtotal + shipping + tax };
}
`,
  "src/cart/types.ts": `export interface Line {
  sku: string;
  unitPrice: number;
  quantity: number;
  grams: number;
}

export interface Cart {
  lines: Line[];
  taxRate: number;
}
`,
  "src/util.ts": ROUNDING,
  "src/legacy/sale.js": `// The summer sale, from before there were coupons.
exports.salePrice = (cents) => cents * 0.9;
`,
  "config/shop.yaml": "currency: EUR\ntaxRate: 0.19\ncheckout:\n  timeoutSeconds: 30\n  retries: 2\n",
  "static/offer.svg": badge("#6b7280", "Sale"),
  "README.md": "# Corner shop\n\nA cart and a checkout.\n\n## Test\n\n    npm test\n",
};

export const SAMPLE_TURNS: SampleTurn[] = [
  {
    prompt: "Checkout times out on slow networks. Give it longer.",
    seconds: 14,
    steps: [
      { tool: "Edit", files: { "config/shop.yaml": swap(["timeoutSeconds: 30", "timeoutSeconds: 120"]) } },
    ],
  },
  {
    prompt: "Rename util.ts to money.ts and drop the old sale code.",
    seconds: 38,
    steps: [
      {
        files: {
          "config/shop.yaml": swap(["timeoutSeconds: 120", "timeoutSeconds: 90 # the gateway gives up here"]),
        },
      },
      {
        tool: "Bash",
        files: {
          "src/util.ts": () => undefined,
          "src/money.ts": () => ROUNDING,
          "src/legacy/sale.js": () => undefined,
          "src/cart/totals.ts": swap(["../util", "../money"]),
        },
      },
    ],
  },
  {
    prompt: "Add coupon codes to the cart. Tax applies after the discount.",
    seconds: 102,
    steps: [
      {
        tool: "Write",
        files: {
          "src/coupons.ts": () => `import { roundCents } from "./money";

export type Coupon = { percent: number } | { cents: number };

/** Never more than the subtotal, so a total cannot go below zero. */
export function discountOf(subtotal: number, coupon?: Coupon): number {
  if (!coupon) return 0;
  const off = "cents" in coupon ? coupon.cents : (subtotal * coupon.percent) / 100;
  return Math.min(subtotal, roundCents(off));
}
`,
        },
      },
      {
        tool: "Edit",
        files: {
          "src/cart/totals.ts": swap(
            ["import { roundCents }", 'import { discountOf } from "../coupons";\nimport { roundCents }'],
            ["  shipping: number;", "  discount: number;\n  shipping: number;"],
            [
              "  const shipping = shippingFor(subtotal);",
              "  const discount = discountOf(subtotal, cart.coupon);\n  const net = subtotal - discount;\n  const shipping = shippingFor(net);",
            ],
            ["roundCents(subtotal * cart", "roundCents(net * cart"],
            ["subtotal, shipping, tax, total: subtotal +", "subtotal, discount, shipping, tax, total: net +"],
          ),
        },
      },
      {
        tool: "Edit",
        files: {
          "src/cart/types.ts": swap(
            ["export interface Line", 'import type { Coupon } from "../coupons";\n\nexport interface Line'],
            ["  taxRate: number;", "  taxRate: number;\n  coupon?: Coupon;"],
          ),
        },
      },
      {
        tool: "Bash",
        files: {
          "static/offer.svg": () => badge("#1f5fd1", "Coupons"),
          "README.md": swap(["A cart and a checkout.", "A cart with coupons, and a checkout."]),
        },
      },
    ],
  },
];
