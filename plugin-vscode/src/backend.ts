import { join } from "node:path";
import { setImmediate as nextTick } from "node:timers/promises";
import { Worker } from "node:worker_threads";
import { type BirpcReturn, createBirpc } from "birpc";
import type { Backend as Functions } from "./worker/main.js";

export type Backend = BirpcReturn<Functions>;

export function startBackend(): { backend: Backend; stop(): Promise<unknown> } {
  // Activation does not wait for a thread to start.
  const worker = nextTick().then(() =>
    new Worker(join(__dirname, "worker.cjs")).on("error", (error) => backend.$close(error)),
  );
  const backend: Backend = createBirpc<Functions>(
    {},
    {
      post: async (message) => (await worker).postMessage(message),
      on: async (listener) => (await worker).on("message", listener),
      timeout: -1,
    },
  );
  return { backend, stop: async () => (await worker).terminate() };
}
