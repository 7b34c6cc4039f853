import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import type { FilesAdapter, Reply, Wait } from "../../generated/engine.js";
import { compressionBacklog, isCompressing } from "../adapters/compression.js";
import { Watch } from "../adapters/watch.js";
import { TurnbackError } from "../errors.js";
import { answerIn, enter, instance, toJson } from "./engine.js";

/** Long work hands the event loop back to the host this often. */
const SLICE_MS = 8;

export type Progress = (done: number, total: number) => void;

export interface OpenRequest {
  folder: string;
  home?: string;
  exact?: boolean;
  resident?: boolean;
  patience?: number;
}

let lastNumber = 0;

/** One workspace in the engine: keeps its requests in order, and gives it the waits and ticks that it asks for. */
export class Connection {
  readonly root: string;
  readonly home: string;
  /** Called after each request that may have changed the history. */
  readonly listeners = new Set<() => void>();
  private readonly number = ++lastNumber;
  private openIn: number | undefined;
  private watch: Watch | undefined;
  private queue: Promise<unknown> = Promise.resolve();
  private background: Pick<Reply<unknown>, "tickIn" | "busy"> = {};
  private tickImmediate: NodeJS.Immediate | undefined;
  private tickTimer: NodeJS.Timeout | undefined;
  private ticking: Promise<unknown> | undefined;
  private isClosed = false;

  constructor(
    private request: OpenRequest,
    private readonly files: FilesAdapter,
    private readonly onProgress?: Progress,
  ) {
    ({ root: this.root, home: this.home } = this.open());
    this.request = { ...request, folder: this.root, home: this.home, exact: true };
  }

  private open(): { root: string; home: string } {
    const { onProgress } = this;
    // The host's callback may ask the engine something, so it runs once the engine has returned.
    const report: Progress | undefined =
      onProgress && ((...counts) => queueMicrotask(() => onProgress(...counts)));
    const earlier = new Set(Watch.open);
    const reply = enter<{ root: string; home: string }>((engine) =>
      engine.open(this.number, toJson(this.request), this.files, report),
    );
    const opened = answerIn(reply);
    this.watch = [...Watch.open].find((watch) => !earlier.has(watch));
    this.openIn = instance;
    return opened;
  }

  private send<Answer>(way: "ask" | "step", method: string, json: string): Reply<Answer> {
    if (this.isClosed) throw new TurnbackError("badRequest", "The workspace is closed.");
    if (this.openIn !== instance) this.open();
    const reply = this.enter<Answer>(way, method, json);
    this.background = { tickIn: reply.tickIn, busy: reply.busy };
    this.scheduleTick();
    return reply;
  }

  /** A trap may leave an undo half written. The engine rolls that back when it next catches up. */
  private enter<Answer>(way: "ask" | "step", method: string, json: string): Reply<Answer> {
    try {
      return enter<Answer>((engine) => engine[way](this.number, method, json));
    } catch (trap) {
      if (method !== "catchUp") this.ask("catchUp");
      throw trap;
    }
  }

  /** Answers at once, ahead of whatever is queued. For requests that only read. */
  ask<Answer>(method: string, request?: unknown): Answer {
    return answerIn(this.send<Answer>("ask", method, toJson(request)));
  }

  /** Answers after everything that was asked for earlier. */
  async inOrder<Answer>(method: string, request?: unknown): Promise<Answer> {
    const json = toJson(request);
    const answer = this.queue.then(() => this.stepThrough<Answer>(method, json));
    this.queue = answer.catch(() => {});
    return answer;
  }

  /** For a request that does a part of its work and answers what to wait for. Others go between its parts. */
  async inParts(method: string): Promise<void> {
    for (let wait: Wait | undefined = "breather"; wait; wait = await this.inOrder(method))
      await this.waitFor(wait);
  }

  private async stepThrough<Answer>(method: string, json: string): Promise<Answer> {
    for (let restedAt = performance.now(); ; ) {
      const reply = this.send<Answer>("step", method, json);
      if (!reply.again) {
        if (method !== "tick") for (const listener of this.listeners) listener();
        return answerIn(reply);
      }
      const mayGoOn = performance.now() - restedAt < SLICE_MS && !isCompressing();
      if (reply.again === "breather" && mayGoOn) continue;
      await this.waitFor(reply.again);
      restedAt = performance.now();
    }
  }

  private waitFor(wait: Wait): Promise<unknown> | undefined {
    if (wait === "barrier") return this.watch?.passBarrier();
    return compressionBacklog() ?? (wait === "eventLoop" ? sleep(1) : nextTurn());
  }

  /** Only work that is under way keeps the process alive. */
  private scheduleTick(): void {
    const { tickIn, busy } = this.background;
    this.cancelTick();
    if (tickIn === 0) this.tickImmediate = setImmediate(() => this.tick());
    else if (tickIn !== undefined) {
      this.tickTimer = setTimeout(() => this.tick(), tickIn);
      if (!busy) this.tickTimer.unref();
    }
  }

  private cancelTick(): void {
    clearImmediate(this.tickImmediate);
    clearTimeout(this.tickTimer);
  }

  /** It may wait only before the engine is asked: the next tick is lost if it comes while this one lasts. */
  private tick(): Promise<unknown> {
    this.ticking ??= Promise.resolve(compressionBacklog())
      .then(() => this.inOrder("tick"))
      .catch(() => (this.background = {}))
      .finally(() => (this.ticking = undefined));
    return this.ticking;
  }

  /** Resolves once every request so far, and the work that they began in the background, is in the store. */
  async idle(): Promise<void> {
    await this.queue;
    while (this.background.busy && !this.isClosed) {
      await this.tick();
      await nextTurn();
    }
  }

  /** Lets requests already given finish, and drops the work in the background. */
  async close(): Promise<void> {
    await this.queue;
    if (this.isClosed) return;
    this.isClosed = true;
    this.cancelTick();
    if (this.openIn === instance) enter((engine) => void engine.close(this.number));
    for (const listener of this.listeners) listener();
  }
}
