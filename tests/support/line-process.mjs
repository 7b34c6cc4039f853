import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";

/** A child process that reads and writes one JSON message a line. */
export function startLineProcess(program, args, options, onMessage = () => {}) {
  const child = spawn(program, args, options);
  const messages = [];
  const waiting = new Set();
  let errors = "";
  child.stderr.on("data", (chunk) => (errors += chunk));
  const closed = once(child, "exit");
  createInterface(child.stdout).on("line", (line) => {
    const message = JSON.parse(line);
    messages.push(message);
    onMessage(message);
    for (const waiter of waiting)
      if (waiter.matches(message) && waiting.delete(waiter)) waiter.resolve(message);
  });
  const send = (message) => child.stdin.write(`${JSON.stringify(message)}\n`);
  /** The next message that `matches` accepts. */
  const next = (matches) =>
    Promise.race([
      new Promise((resolve) => waiting.add({ matches, resolve })),
      closed.then(([status]) => Promise.reject(new Error(`${program} exited with ${status}: ${errors}`))),
    ]);
  let serial = 0;
  return {
    pid: child.pid,
    messages,
    send,
    next,
    /** A JSON-RPC call. */
    async request(method, params) {
      const id = ++serial;
      send({ jsonrpc: "2.0", id, method, params });
      const { result, error } = await next((message) => message.id === id && !message.method);
      if (error) throw new Error(`${method}: ${error.message}`);
      return result;
    },
    async close() {
      child.stdin.end();
      const impatience = setTimeout(() => child.kill("SIGKILL"), 15_000);
      await closed;
      clearTimeout(impatience);
    },
  };
}
