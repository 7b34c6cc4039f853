/** The part of Paseo's server SDK that this plugin uses. Members that only some releases have are optional. */
declare module "@getpaseo/plugin/server" {
  import type { RpcContract } from "@getpaseo/plugin";
  import type { input, output, ZodType } from "zod";

  export interface HookAgent {
    id: string;
    provider: string;
    cwd: string;
  }

  export interface ToolDetail {
    type: string;
    filePath?: string;
    oldString?: string;
    newString?: string;
    unifiedDiff?: string;
    content?: string;
    input?: unknown;
  }

  export interface TimelineItem {
    type: string;
    text?: string;
    callId?: string;
    name?: string;
    status?: "running" | "completed" | "failed" | "canceled";
    detail?: ToolDetail;
  }

  export interface TimelineEntry {
    item: TimelineItem;
    turnId?: string | null;
    seqEnd: number;
    timestamp: string;
  }

  export interface TimelinePage {
    entries: TimelineEntry[];
    epoch: string;
    startCursor: unknown;
    hasOlder: boolean;
    gap: boolean;
    staleCursor: boolean;
    error: string | null;
  }

  export interface AgentSnapshot {
    provider: string;
    cwd: string;
    status: string;
    persistence?: { sessionId?: string } | null;
  }

  export interface Timeline {
    refetch(options: {
      direction: "tail" | "before";
      cursor?: unknown;
      limit: number;
      projection: "canonical";
    }): Promise<TimelinePage>;
    append(item: {
      type: "plugin";
      id: string;
      kind: string;
      version: number;
      data: unknown;
    }): Promise<unknown>;
  }

  export interface ProviderConfig {
    extends?: string;
    env?: Record<string, string>;
  }

  export interface Paseo {
    agents: {
      ref(id: string): { timeline: Timeline; refresh(): Promise<{ agent: AgentSnapshot } | null> };
      list(): Promise<{ entries: { agent: AgentSnapshot }[]; pageInfo: { hasMore: boolean } }>;
    };
    config: { get(): Promise<{ config: { providers?: Record<string, ProviderConfig> } }> };
  }

  export interface TurnStarted {
    agent: HookAgent;
    turnId: string | null;
  }

  export interface TurnEnded extends TurnStarted {
    outcome: { kind: "completed" | "failed" | "canceled" };
    /** Only from a host that passes on Codex's own diff. Null or empty if nothing changed. */
    nativeDiff?: string | null;
  }

  export interface Events {
    "agent.created": { agent: HookAgent };
    "agent.archived": { agent: HookAgent };
    "agent.turn_started": TurnStarted;
    "agent.turn_ended": TurnEnded;
    "agent.permission_resolved": { agent: HookAgent };
  }

  export type Hook<Event> = (event: Event, context: { paseo: Paseo }) => Promise<void>;

  export interface PluginServerContext {
    on?<Name extends keyof Events>(name: Name, hook: Hook<Events[Name]>): () => void;
    before?(name: string, hook: Hook<{ request: { cwd: string } }>): () => void;
    addHook?<Event>(name: string, hook: Hook<Event>): () => void;
    handle<Input extends ZodType, Output extends ZodType>(
      contract: RpcContract<Input, Output>,
      handler: (request: output<Input>, context: { paseo: Paseo }) => input<Output> | Promise<input<Output>>,
    ): void;
  }
}
