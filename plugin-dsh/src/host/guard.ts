import { resolve } from "node:path";
import { readSettings, shellDenial } from "turnback/host";
import type { Places } from "./places.js";
import { quietly } from "./quietly.js";
import type { Execution, HostContext } from "./services.js";

/** While the `shellGuard` setting is on, denies commands that rewrite source files in place. */
export function guardShell(ctx: HostContext, places: Places): void {
  async function denialOf({ name, agent, arguments: args }: Execution): Promise<string | undefined> {
    if (name !== "bash" || !agent || !readSettings(places.home).shellGuard) return undefined;
    const { command, workdir = "" } = args as { command: string; workdir?: string };
    const { cwd, workspace } = await places.of(agent.session.header.id);
    return workspace && shellDenial(workspace, command, resolve(cwd, workdir));
  }

  ctx.on("tools/pre-execute", async (execution, next) => {
    const reason = await quietly(() => denialOf(execution));
    return reason ? { kind: "deny", reason } : next();
  });
}
