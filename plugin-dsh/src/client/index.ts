/** The half of the plugin that runs in DSH's page. */
import { followAppearance } from "./appearance.js";
import { addChatRows } from "./chat.js";
import { addPanel } from "./panel.js";
import type { Plugin } from "./plugin.js";
import { createReviews } from "./reviews.js";
import type { ClientScope } from "./services.js";
import { addTotals } from "./totals.js";
import { createAsk } from "./transport.js";

/** Naming a service that the release lacks would stop the whole page from loading. */
export const inject = ["slots", "connection", "sessions"];

export function apply(ctx: ClientScope): void {
  const ask = createAsk(ctx);
  const appearance = followAppearance(ctx);
  const reviews = createReviews(ctx, ask, appearance, () => openPanel());
  const plugin: Plugin = { ctx, ask, appearance, reviews };
  const openPanel = addPanel(plugin);
  addChatRows(plugin);
  addTotals(plugin);
}
