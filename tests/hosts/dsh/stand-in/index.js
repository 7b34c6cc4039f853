// Makes the pinned DSH behave as a later release is declared to, and puts folders named "remote" elsewhere.
import { randomUUID } from "node:crypto";
import { text } from "node:stream/consumers";

export const inject = ["connection", "webServer", "fs", "commands"];

export function apply(ctx) {
  const connection = Object.getPrototypeOf(ctx.connection);
  const { register } = connection;
  connection.register = function (owner, channel, ...rest) {
    if (channel === "/turnback") throw new Error('cannot get property "webServer" without inject');
    return register.call(this, owner, channel, ...rest);
  };
  connection.fetch = {
    register: (route) =>
      ctx.webServer.register({
        kind: "exact",
        path: route.path,
        async handler(request, response) {
          const answer = await route.fetch(new Response(await text(request)));
          response.end(await answer.text());
        },
      }),
  };

  /** Where sessions have moved to, by where they began. */
  const moves = new Map();
  const command = (name, run) =>
    ctx.commands.register({
      name,
      description: name,
      handler({ agent, rawInput }) {
        run(agent, rawInput.trim());
        return { kind: "success", text: "Done." };
      },
    });
  command("move", ({ session }, folder) => moves.set(session.header.cwd, folder));
  command("retry", (agent) =>
    agent.followup({ id: randomUUID(), role: "user", content: [], source: { kind: "retry" } }),
  );
  ctx.provide("workingDirectory", { get: ({ header }) => moves.get(header.cwd) ?? header.cwd });
  showLaterSessions(ctx);

  const fs = Object.getPrototypeOf(ctx.fs);
  const { resolve } = fs;
  fs.resolve = function (path, options) {
    const far = (near) => near?.replace(/\/remote$/, "/far-away");
    return resolve.call(this, far(path), { ...options, cwd: far(moves.get(options?.cwd) ?? options?.cwd) });
  };
}

/** To Turnback alone: a fork names no parent, logs are read through handles, and nothing locates one. */
function showLaterSessions(ctx) {
  const later = ({ parentSession, ...header }) =>
    header.origin ? { ...header, parentSession } : { ...header, isSeeded: !!parentSession };
  const shapes = {
    sessions: (sessions) => ({
      get: (id) =>
        sessions.get(id) &&
        Object.create(sessions.get(id), { header: { value: later(sessions.get(id).header) } }),
    }),
    sessionPersistence: (logs) => ({
      list: async () => (await logs.list()).map((header) => ({ header: later(header) })),
      async open(id) {
        const { meta, events } = await logs.inspect(id);
        return { header: later(meta), read: async () => ({ events }), close: async () => {} };
      },
    }),
  };
  const reflect = Object.getPrototypeOf(ctx.reflect);
  const { get } = reflect;
  reflect.get = function (name, ...rest) {
    const service = get.call(this, name, ...rest);
    if (!service || !shapes[name] || this.ctx.fiber.name !== "turnback") return service;
    console.log(`stand-in: gave the later ${name}`);
    return shapes[name](service);
  };
}
