/** The half of the plugin that runs in DSH's own process. */
import { listen } from "../releases.js";
import { createBackfill } from "./backfill.js";
import { guardShell } from "./guard.js";
import { Places } from "./places.js";
import { quietly } from "./quietly.js";
import { record } from "./recording.js";
import { createExchange } from "./requests.js";
import { createFence } from "./sandbox.js";
import type { HostContext } from "./services.js";
import { historyTools } from "./tools.js";

export const name = "turnback";

export function apply(ctx: HostContext): void {
  const places = new Places(ctx);
  const fence = createFence(ctx, places);
  ctx.effect(() => () => places.close());
  record(ctx, places);
  guardShell(ctx, places);
  ctx.inject(["tools"], (scope) => {
    for (const tool of historyTools(places, fence))
      void quietly(() => scope.effect(() => scope.tools.register(tool)));
  });
  ctx.inject(["connection", "webServer"], (scope) => {
    void quietly(() => listen(scope, createExchange(places, fence, createBackfill(ctx, places))));
  });
}
