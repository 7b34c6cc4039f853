/** The services and slots of DSH's page that the plugin uses. */
import type { ComponentType } from "react";
import type { Context, Dispose, SessionEvent } from "../dsh.js";

export interface Match {
  event: SessionEvent;
  location: unknown;
}

/** The events that one node has matched so far. The history loads from its end, so `start` may be missing. */
export interface NodeContext {
  key: string;
  id: string;
  matches: readonly Match[];
  start?: Match;
  state?: unknown;
}

/** Folds a session's log into rows of the chat. It is replayed after every reload. */
export interface NodeDefinition {
  kind: string;
  target: "chat";
  match(event: SessionEvent): { id: string; role: "start" | "update" } | null;
  start(): unknown;
  update(context: NodeContext): unknown;
  buildViewNode(context: NodeContext): object | null;
}

export interface SlotOptions {
  key?: string;
  id?: string;
  /** The lowest wins a place that holds only one. */
  priority?: number;
  order?: number;
  label?(): string;
  /** Asks for the `t` prop of a namespace of DSH's translations. */
  locale?: string;
}

export interface Slots {
  /** Runs `fill` if and when the page has this slot. */
  inject(name: string, fill: () => Dispose): Dispose;
  register(options: SlotOptions & { name: string }, component: ComponentType<never>): Dispose;
  entries(name: string): readonly { options: SlotOptions; component: ComponentType<object> }[];
}

interface NodeRegistry {
  register(definition: NodeDefinition): Dispose;
}

interface Services {
  slots: Slots;
  connection: {
    rpc: {
      call(
        channel: string,
        endpoint: string,
        payload: unknown,
      ): Promise<{ ok: true; value: unknown } | { ok: false; error: { message: string } }>;
    };
  };
  sessions: {
    fork(options: { sessionId: string; atSeq: number; increaseTitle: boolean }): Promise<string>;
    open?(id: string): void;
  };
  workspaces: { openPath?(path: string): Promise<void> };
  layout: { openDetails(): void; closeDetails(): void };
  locale: { getSnapshot(): { active: string }; subscribe(listener: () => void): Dispose };
  conversationEvents: NodeRegistry;
  uiConversation: { events: NodeRegistry };
  uiWorkspace: { openSession(id: string): void };
  sidebarRight: { openTab(kind: string): void };
  sidebarRightTabs: { register(tab: { id: string; kind: string; title(): string }): Dispose };
}

export type ClientContext = Context<Services>;

/** With the services that every release has. */
export type ClientScope = ClientContext & Pick<Services, "slots" | "connection" | "sessions">;

export interface SessionProps {
  sessionId: string;
}

export function fill<Props>(
  { slots }: ClientScope,
  name: string,
  options: SlotOptions,
  component: ComponentType<Props>,
): Dispose {
  return slots.inject(name, () => slots.register({ name, ...options }, component as ComponentType<never>));
}
