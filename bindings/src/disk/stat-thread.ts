import type { MessagePort, Worker } from "node:worker_threads";
import { STAMP_FIELDS } from "./stamp.js";

/** Enough that it never runs dry while this thread does a batch of its own. */
const MAX_QUEUED = 4;
/** It holds about 13 MB, and takes 17 ms to start again. */
const IDLE_MS = 60_000;

/** The `STAMP_FIELDS` of each path in turn; zeros where it could not be examined. */
type Answer = (fields: Float64Array) => void;

/** The thread's whole program. It is sent as text, so that it survives any bundler, and can use nothing here. */
function serve(load: NodeJS.Require): void {
  const { lstatSync } = load("node:fs") as typeof import("node:fs");
  const { port, fields }: { port: MessagePort; fields: typeof STAMP_FIELDS } =
    load("node:worker_threads").workerData;
  port.on("message", (batch: string) => {
    const paths = batch.split("\0");
    const answer = new Float64Array(paths.length * fields.length);
    paths.forEach((path, index) => {
      try {
        const stats = lstatSync(path);
        let next = index * fields.length;
        for (const field of fields) answer[next++] = stats[field];
      } catch {
        // The main thread looks again at whatever does not match.
      }
    });
    port.postMessage(answer, [answer.buffer]);
  });
}

/** A second thread for `lstat`, which is nearly all of a scan. Nothing ever waits for it, so it may fail. */
export class StatThread {
  private running: { worker: Worker; port: MessagePort; idle: NodeJS.Timeout } | undefined;
  private awaited: Answer[] = [];
  private isBroken = false;

  start(): void {
    if (this.running || this.isBroken) return;
    const { MessageChannel, Worker } = threads();
    const { port1: port, port2 } = new MessageChannel();
    const giveUp = (): void => {
      this.isBroken = true;
      this.stop();
    };
    try {
      const worker = new Worker(`(${serve})(require)`, {
        eval: true,
        execArgv: [],
        env: {},
        workerData: { port: port2, fields: STAMP_FIELDS },
        transferList: [port2],
        resourceLimits: { maxYoungGenerationSizeMb: 3 },
      });
      worker.on("error", giveUp).unref();
      this.running = { worker, port, idle: setTimeout(() => this.stop(), IDLE_MS).unref() };
    } catch {
      giveUp();
    }
  }

  /** False if it has enough to do. `onAnswer` is called from a later `poll`, or never. */
  offer(paths: () => string[], onAnswer: Answer): boolean {
    if (!this.running || this.awaited.length >= MAX_QUEUED) return false;
    this.running.port.postMessage(paths().join("\0"));
    this.running.idle.refresh();
    this.awaited.push(onAnswer);
    return true;
  }

  /** Hands out the answers that have come, without waiting. */
  poll(): void {
    while (this.running) {
      const received = threads().receiveMessageOnPort(this.running.port);
      if (!received) return;
      this.awaited.shift()?.(received.message);
    }
  }

  stop(): void {
    clearTimeout(this.running?.idle);
    this.running?.port.close();
    void this.running?.worker.terminate();
    this.running = undefined;
    this.awaited = [];
  }
}

/** Loaded here, since most trees are too small to need it. */
const threads = (): typeof import("node:worker_threads") => require("node:worker_threads");
