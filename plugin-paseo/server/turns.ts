import { randomUUID } from "node:crypto";
import type { HookAgent, Paseo, TurnEnded, TurnStarted } from "@getpaseo/plugin/server";
import { type Evidence, findRoot, hasChanges, messageOf } from "turnback/host";
import { CARD, type CardData } from "../shared/contracts.js";
import { CODEX_PATCH, callsIn } from "./calls.js";
import { findCodexLog } from "./codex-log.js";
import { agentFile, currentSettings, signalsFile } from "./data.js";
import { readTurn } from "./timeline.js";
import type { Workspaces } from "./workspaces.js";

/** What was heard of a turn that is under way. */
interface Running {
  turnId: string | null;
  heardAt: number;
  evidence?: Evidence;
  permissions: number[];
  root?: string;
  release?(): void;
}

function evidenceFor(provider: string): Evidence {
  const { providers, defaultSource } = currentSettings().values;
  return (Object.hasOwn(providers, provider) && providers[provider]) || defaultSource;
}

/** Turns Paseo's events, which may be late or overlap, into reports and cards. */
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
    const earlier = this.running.get(agent.id);
    const turn: Running = { turnId, heardAt: Date.now(), permissions: [] };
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
    return turn;
  }

  ended(event: TurnEnded, paseo: Paseo): Promise<void> {
    const { agent, turnId } = event;
    const heardAt = Date.now();
    this.lastEnded.set(agent.id, turnId);
    const turn = this.running.get(agent.id)?.turnId === turnId ? this.takeRunning(agent) : undefined;
    return this.inOrder(agent, async () => {
      const data = await this.record(event, turn, heardAt, paseo).catch((error) => ({
        error: messageOf(error),
      }));
      await this.letGo(agent, turn, !!data && "error" in data);
      const id = data && "turn" in data ? `turn-${data.turn}` : `error-${heardAt}`;
      if (data) await paseo.agents.ref(agent.id).timeline.append({ type: "plugin", id, ...CARD, data });
    });
  }

  /** Gives nothing for a turn that needs no card. */
  private async record(
    { agent, turnId, outcome, nativeDiff }: TurnEnded,
    heard: Running | undefined,
    heardEnd: number,
    paseo: Paseo,
  ): Promise<CardData | undefined> {
    const handle = paseo.agents.ref(agent.id);
    const known = agentFile(agent.id).read();
    const bounds = { turnId, cursor: known?.cursor, heardStart: heard?.heardAt, heardEnd };
    const [{ rows, incomplete, cursor }, current] = await Promise.all([
      readTurn(handle.timeline, bounds),
      handle.refresh().catch(() => null),
    ]);
    const alias = current?.agent.persistence?.sessionId;
    const calls = callsIn(rows, heardEnd, heard?.permissions ?? []);
    const hasPatches = calls.some(({ tool }) => tool === CODEX_PATCH);
    const interrupted = outcome.kind !== "completed";
    const report = {
      agent: agent.provider,
      session: agent.id,
      key: randomUUID(),
      label: turnId ?? undefined,
      alias,
      cwd: agent.cwd,
      prompt: rows.find(({ item }) => item.type === "user_message")?.item.text,
      startedAt: rows[0]?.at ?? heard?.heardAt ?? heardEnd,
      endedAt: Math.max(interrupted ? heardEnd : (rows.at(-1)?.at ?? heardEnd), calls.at(-1)?.endedAt ?? 0),
      interrupted,
      calls,
      incomplete,
      turnDiff: nativeDiff === null ? "" : nativeDiff,
      evidence: heard?.evidence ?? evidenceFor(agent.provider),
      codexLog: alias && hasPatches ? await findCodexLog(paseo, agent.provider, alias) : undefined,
    };

    const root = findRoot(agent.cwd);
    const [turn] = await this.workspaces.use(root, async (workspace) => {
      const { turn, warning } = await workspace.reportTurn(report);
      if (warning) console.error(warning);
      return workspace.review.log({ turn });
    });
    if (!turn) return undefined;
    const sessions = [...new Set([...(known?.sessions ?? []), turn.session])];
    agentFile(agent.id).write({ root, sessions, cursor });
    const signal = { seen: nativeDiff !== undefined, at: heardEnd };
    signalsFile().write({ ...signalsFile().read(), [agent.provider]: signal });
    return hasChanges(turn) ? { turn: turn.turn } : undefined;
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
    await Promise.all(this.queues.values());
  }
}
