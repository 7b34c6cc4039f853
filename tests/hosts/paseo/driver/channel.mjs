/** Calls in both directions over a child process's IPC, which carries JSON only. Returns the way to call. */
export function channel(port, answer) {
  const waiting = new Map();
  let count = 0;
  port.on("message", async ({ id, call, reply, value, error }) => {
    if (!call) {
      const { resolve, reject } = waiting.get(reply);
      waiting.delete(reply);
      return error === undefined ? resolve(value) : reject(new Error(error));
    }
    const result = await Promise.resolve()
      .then(() => answer[call[0]](...call.slice(1)))
      .then(
        (value) => ({ value }),
        ({ message }) => ({ error: message }),
      );
    if (port.connected) port.send({ reply: id, ...result }, () => {});
  });
  port.on("disconnect", () => {
    for (const { reject } of waiting.values()) reject(new Error("The plugin has stopped."));
  });
  return (...call) =>
    new Promise((resolve, reject) => {
      waiting.set(++count, { resolve, reject });
      port.send({ id: count, call }, (error) => error && reject(error));
    });
}
