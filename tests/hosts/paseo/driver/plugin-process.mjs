/** The child process in which a plugin's server half runs. */
import { createRequire, isBuiltin } from "node:module";
import { runInThisContext } from "node:vm";
import { channel } from "./channel.mjs";

/** Each event by its name in 0.8, with its name from 0.14 on. */
const EVENTS = {
  "agent.created": "agent.create.after",
  "agent.archived": "agent.archive.after",
  "agent.turn_started": "agent.turn.before",
  "agent.turn_ended": "agent.turn.after",
  "agent.permission_requested": "agent.permission.before",
  "agent.permission_resolved": "agent.permission.after",
  "workspace.created": "workspace.create.after",
  "workspace.archived": "workspace.archive.after",
};
const WAITING = {
  "agent.create": "agent.create.before",
  "agent.session_open": "agent.open.before",
  "workspace.create": "workspace.create.before",
};

const hooks = new Map();
const handlers = new Map();
let cleanup;

const paseo = {
  agents: {
    list: () => ask("list"),
    ref: (id) => ({
      refresh: () => ask("refresh", id),
      timeline: {
        refetch: (options) => ask("refetch", id, options),
        append: (item) => ask("append", id, item),
      },
    }),
  },
  config: { get: () => ask("config") },
};

const registrar = (names, spell) => (name, hook) => {
  const event = Object.keys(names).find((own) => spell(own, names) === name);
  if (!event) throw new Error(`Unknown hook: ${name}`);
  hooks.set(event, hook);
  return () => hooks.delete(event);
};

function defineRpc(contract) {
  if (!/^[a-z][a-z0-9._-]*$/.test(contract.name)) throw new Error(`Invalid RPC name: ${contract.name}`);
  return contract;
}

const ask = channel(process, {
  load(source, modules, later) {
    const real = createRequire(`${modules}/`);
    const require = (name) => {
      if (name === "@getpaseo/plugin") return { defineRpc };
      if (name === "zod" || isBuiltin(name)) return real(name);
      throw new Error(`Module "${name}" is not available in plugin server code`);
    };
    const handle = (contract, handler) => void handlers.set(contract.name, { ...contract, handler });
    const context = later
      ? { handle, addHook: registrar({ ...EVENTS, ...WAITING }, (name, names) => names[name]) }
      : { handle, on: registrar(EVENTS, String), before: registrar(WAITING, String) };
    cleanup = runInThisContext(source)(require).default(context);
    if (typeof cleanup !== "function") throw new Error("The entry must return a cleanup function.");
  },
  emit: (name, event) => hooks.get(name)?.(event, { paseo }),
  async rpc(name, request) {
    const { input, output, handler } = handlers.get(name);
    return output.parse(await handler(input.parse(request), { paseo }));
  },
  stop: () => cleanup(),
});
