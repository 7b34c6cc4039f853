import type { Events, Hook, PluginServerContext } from "@getpaseo/plugin/server";
import type { Turns } from "./turns.js";

/** What Paseo 0.14 and later call each event. */
const LATER_NAMES: Record<keyof Events, string> = {
  "agent.created": "agent.create.after",
  "agent.archived": "agent.archive.after",
  "agent.turn_started": "agent.turn.before",
  "agent.turn_ended": "agent.turn.after",
  "agent.permission_resolved": "agent.permission.after",
};

export function listen(server: PluginServerContext, turns: Turns): () => void {
  const on = <Name extends keyof Events>(name: Name, hook: Hook<Events[Name]>) =>
    server.addHook ? server.addHook(LATER_NAMES[name], hook) : server.on?.(name, hook);
  // Paseo waits for this hook and fails the agent if it is slow, so the capture goes on behind it.
  const onOpen: Hook<{ request: { cwd: string } }> = async ({ request }) => turns.prepare(request.cwd);

  const removers = [
    server.addHook
      ? server.addHook("agent.open.before", onOpen)
      : server.before?.("agent.session_open", onOpen),
    on("agent.created", async ({ agent }) => turns.prepare(agent.cwd)),
    on("agent.turn_started", (event, { paseo }) => turns.started(event, paseo)),
    on("agent.turn_ended", (event, { paseo }) => turns.ended(event, paseo)),
    on("agent.permission_resolved", async ({ agent }) => turns.permitted(agent)),
    on("agent.archived", ({ agent }) => turns.abandon(agent)),
  ];
  return () => {
    for (const remove of removers) remove?.();
  };
}
