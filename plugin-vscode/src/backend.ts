import { join } from "node:path";
import { Worker } from "node:worker_threads";
import { type BirpcReturn, createBirpc } from "birpc";
import type { Backend as Functions } from "./worker/main.js";

export type Backend = BirpcReturn<Functions>;

export function startBackend(): { backend: Backend; stop(): Promise<unknown> } {
  const worker = new Worker(join(__dirname, "worker.cjs"));
  const backend = createBirpc<Functions>(
    {},
    {
      post: (message) => worker.postMessage(message),
      on: (listener) => worker.on("message", listener),
      timeout: -1,
    },
  );
  worker.on("error", (error) => backend.$close(error));
  return { backend, stop: () => worker.terminate() };
}
