/** The half of the plugin that runs in DSH's own process. */
import { listen } from "../releases.js";
import { createBackfill } from "./backfill.js";
import { Forks } from "./forks.js";
import { guardShell } from "./guard.js";
import { OpenTurns } from "./open-turns.js";
import { Places } from "./places.js";
import { quietly } from "./quietly.js";
import { record } from "./recording.js";
import { createExchange } from "./requests.js";
import { createFence } from "./sandbox.js";
import type { HostContext } from "./services.js";
import { historyTools } from "./tools.js";
import { Turns } from "./turns.js";

export const name = "turnback";

export function apply(ctx: HostContext): void {
  const places = new Places(ctx);
  const fence = createFence(ctx, places);
  const forks = new Forks(ctx, places);
  const openTurns = new OpenTurns(places);
  ctx.effect(() => () => openTurns.endAll().then(() => places.workspaces.close()));
  record(ctx, places, forks, new Turns(places, openTurns));
  guardShell(ctx, places);
  ctx.inject(["tools"], (scope) => {
    for (const tool of historyTools(places, fence))
      void quietly(() => scope.effect(() => scope.tools.register(tool)));
  });
  ctx.inject(["connection", "webServer"], (scope) => {
    const exchange = createExchange(places, forks, fence, createBackfill(ctx, places));
    void quietly(() => listen(scope, (batch) => openTurns.recovered.then(() => exchange(batch))));
  });
}
