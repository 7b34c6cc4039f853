// Makes the pinned DSH behave as a later release is declared to, and puts folders named "remote" elsewhere.
import { text } from "node:stream/consumers";

export const inject = ["connection", "webServer", "fs"];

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

  const fs = Object.getPrototypeOf(ctx.fs);
  const { resolve } = fs;
  fs.resolve = function (path, options) {
    const far = (near) => near?.replace(/\/remote$/, "/far-away");
    return resolve.call(this, far(path), { ...options, cwd: far(options?.cwd) });
  };
}
