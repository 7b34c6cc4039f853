import type { HookAgent, Paseo, TurnEnded, TurnStarted } from "@getpaseo/plugin/server";
import { findRoot, messageOf } from "turnback/host";
import { CARD } from "../shared/contracts.js";
import { watchCallStarts } from "./call-starts.js";
import { evidenceFor } from "./data.js";
import { type Heard, recordTurn } from "./report.js";
import type { Workspaces } from "./workspaces.js";

interface Running extends Heard {
  turnId: string | null;
  root?: string;
  release?(): void;
}

/** Puts Paseo's events, which may be late or overlap, in order, and adds each turn's card. */
export class Turns {
  private readonly queues = new Map<string, Promise<void>>();
  private readonly running = new Map<string, Running>();
  private readonly lastEnded = new Map<string, string | null>();

  constructor(private readonly workspaces: Workspaces) {}

  private inOrder(agent: HookAgent, work: () => Promise<unknown>): Promise<void> {
    const done = Promise.resolve(this.queues.get(agent.id))
      .then(work)
      .catch((error) => console.error(`Turnback, for agent ${agent.id}:`, error))
      .then(() => {
        if (this.queues.get(agent.id) === done) this.queues.delete(agent.id);
      });
    this.queues.set(agent.id, done);
    return done;
  }

  /** Begins the capture, so that it is ahead of the first turn. A failure shows on that turn's card. */
  prepare(cwd: string): void {
    const capture = async () => this.workspaces.use(findRoot(cwd), (workspace) => workspace.capture());
    capture().catch((error) => console.error(`Turnback, in ${cwd}:`, error));
  }

  async started({ agent, turnId }: TurnStarted, paseo: Paseo): Promise<void> {
    const repeatsId = this.lastEnded.get(agent.id) === turnId;
    const earlier = this.takeRunning(agent);
    const callStarts = watchCallStarts(paseo.agents.ref(agent.id).timeline);
    const turn: Running = { turnId, heardAt: Date.now(), permissions: [], callStarts };
    this.running.set(agent.id, turn);
    await this.inOrder(agent, () => {
      earlier?.release?.();
      turn.evidence = evidenceFor(agent.provider);
      const root = findRoot(agent.cwd);
      Object.assign(turn, { root, release: this.workspaces.hold(root) });
      return this.workspaces.use(root, (workspace) => workspace.expectTurn(agent.id, turnId ?? undefined));
    });
    // Either the id is in use again, or the turn's end overtook its start and no other will come.
    const status = repeatsId ? (await paseo.agents.ref(agent.id).refresh())?.agent.status : "running";
    if (status !== "running" && this.running.get(agent.id) === turn) await this.abandon(agent);
  }

  permitted(agent: HookAgent): void {
    this.running.get(agent.id)?.permissions.push(Date.now());
  }

  private takeRunning(agent: HookAgent): Running | undefined {
    const turn = this.running.get(agent.id);
    this.running.delete(agent.id);
    turn?.callStarts.stop();
    return turn;
  }

  ended(event: TurnEnded, paseo: Paseo): Promise<void> {
    const { agent, turnId } = event;
    const heardAt = Date.now();
    this.lastEnded.set(agent.id, turnId);
    const turn = this.running.get(agent.id)?.turnId === turnId ? this.takeRunning(agent) : undefined;
    return this.inOrder(agent, async () => {
      const data = await recordTurn(this.workspaces, event, turn, heardAt, paseo).catch((error) => ({
        error: messageOf(error),
      }));
      await this.letGo(agent, turn, !!data && "error" in data);
      const id = data && "turn" in data ? `turn-${data.turn}` : `error-${heardAt}`;
      if (data) await paseo.agents.ref(agent.id).timeline.append({ type: "plugin", id, ...CARD, data });
    });
  }

  abandon(agent: HookAgent): Promise<void> {
    const turn = this.takeRunning(agent);
    return this.inOrder(agent, () => this.letGo(agent, turn, true));
  }

  private async letGo(agent: HookAgent, turn: Running | undefined, unreported: boolean): Promise<void> {
    turn?.release?.();
    if (!turn?.root || !unreported) return;
    await this.workspaces.use(turn.root, (workspace) => workspace.dropTurn(agent.id)).catch(console.error);
  }

  async finish(): Promise<void> {
    for (const { callStarts } of this.running.values()) callStarts.stop();
    await Promise.all(this.queues.values());
  }
}
