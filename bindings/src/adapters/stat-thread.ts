import { MessageChannel, type MessagePort, receiveMessageOnPort, Worker } from "node:worker_threads";
import { native } from "./names.js";

export const STAT_FIELDS = [
  "mode",
  "size",
  "ino",
  "mtimeMs",
  "ctimeMs",
  "birthtimeMs",
  "nlink",
  "uid",
  "gid",
] as const;

/** A smaller scan is over before a second thread has started. */
const MIN_PATHS_TO_START = 6000;
/** About a hundred paths. */
const PART_BYTES = 10 << 10;
/** Enough that it never runs dry while this thread does a part of its own. */
const MAX_QUEUED = 3;
/** It holds about 13 MB, and takes 17 ms to start again. */
const IDLE_MS = 60_000;

export interface Part {
  paths: string[];
  fields: Float64Array;
  isLast: boolean;
}

/** Decoded one at a time: whatever outlives V8's collections makes it enlarge the host's heap. */
export function* partsOf(joined: Uint8Array, fields: Float64Array): Generator<Part> {
  const bytes = Buffer.from(joined.buffer, joined.byteOffset, joined.length);
  for (let [start, field] = [0, 0]; start < bytes.length; ) {
    const boundary = bytes.indexOf(0, start + PART_BYTES);
    const end = boundary < 0 ? bytes.length : boundary;
    const paths = bytes.toString("utf8", start, end).split("\0");
    const count = paths.length * STAT_FIELDS.length;
    yield { paths, fields: fields.subarray(field, field + count), isLast: boundary < 0 };
    [start, field] = [end + 1, field + count];
  }
}

/** The thread's whole program. It is sent as text, so that it survives any bundler, and can use nothing here. */
function serve(load: NodeJS.Require): void {
  const { lstatSync } = load("node:fs") as typeof import("node:fs");
  const { port, fields }: { port: MessagePort; fields: typeof STAT_FIELDS } =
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
        // The engine looks again at whatever has no answer.
      }
    });
    port.postMessage(answer, [answer.buffer]);
  });
}

/** A second thread for `lstat`, which is nearly all of a scan. Nothing ever waits for it, so it may fail. */
export class StatThread {
  private running: { worker: Worker; port: MessagePort; idle: NodeJS.Timeout } | undefined;
  /** In the order in which it will answer them. */
  private queued: Part[] = [];
  private isBroken = false;

  /** Fills in the fields of all paths. `statHere` does those that the thread does not get to. */
  share(paths: Uint8Array, fields: Float64Array, statHere: (part: Part) => void): void {
    if (fields.length >= MIN_PATHS_TO_START * STAT_FIELDS.length) this.start();
    this.running?.idle.refresh();
    const delegated = new Set<Part>();
    const takeAnswers = (): void => {
      while (this.running) {
        const received = receiveMessageOnPort(this.running.port);
        if (!received) return;
        const part = this.queued.shift() as Part;
        if (delegated.delete(part)) part.fields.set(received.message);
      }
    };
    for (const part of partsOf(paths, fields)) {
      takeAnswers();
      const hasRoom = this.running && this.queued.length < MAX_QUEUED && !part.isLast;
      const joined = hasRoom && part.paths.join("\0");
      if (joined && native(joined) === joined) {
        this.running?.port.postMessage(joined);
        this.queued.push(part);
        delegated.add(part);
      } else statHere(part);
    }
    // What it has not answered is done from the far end, rather than waited for.
    for (const part of [...delegated].reverse()) {
      takeAnswers();
      if (delegated.delete(part)) statHere(part);
    }
  }

  private start(): void {
    if (this.running || this.isBroken) return;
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
        workerData: { port: port2, fields: STAT_FIELDS },
        transferList: [port2],
        resourceLimits: { maxYoungGenerationSizeMb: 3 },
      });
      worker.on("error", giveUp).unref();
      this.running = { worker, port, idle: setTimeout(() => this.stop(), IDLE_MS).unref() };
    } catch {
      giveUp();
    }
  }

  stop(): void {
    clearTimeout(this.running?.idle);
    this.running?.port.close();
    void this.running?.worker.terminate();
    this.running = undefined;
    this.queued = [];
  }
}
