/** The services and hooks of DSH's host process that the plugin uses. */
import type { Request } from "../channel.js";
import type { Context, Dispose, SessionEvent, SessionHeader } from "../dsh.js";

export interface Session {
  header: SessionHeader;
}

export interface Agent {
  session: Session;
}

export interface StoredSession {
  meta: SessionHeader;
  events: SessionEvent[];
}

interface LogHandle {
  header: SessionHeader;
  read(): Promise<SessionEvent[] | { events: SessionEvent[] }>;
  close(): Promise<void>;
}

export type Persistence = {
  locate?(header: SessionHeader): { path: string } | undefined;
  list(): Promise<(SessionHeader | { header: SessionHeader })[]>;
} & (
  | { inspect(id: string): Promise<StoredSession> }
  | { open(id: string, access: "read"): Promise<LogHandle> }
);

export interface Block {
  type: string;
  text?: string;
}

export interface Message {
  id: string;
  role: "user";
  content: Block[];
  source: { kind: string; form?: string; summary?: string };
}

export interface Execution {
  callId: string;
  name: string;
  arguments: unknown;
  agent?: Agent;
}

export interface ToolResult {
  isError: boolean;
  content: Block[];
  value?: { before?: unknown } | null;
}

export interface ToolDefinition {
  name: string;
  description: string;
  parameters: object;
  output: { schema: object; render(args: unknown, value: string): Block[] };
  execute(args: unknown, execution: Execution): Promise<string>;
}

export interface Policy {
  mode: string;
  workspaceRoot: string;
}

interface Services {
  sessions: { get(id: string): Session | undefined };
  sessionPersistence: Persistence;
  workingDirectory: { get(session: Session): string };
  dshHomePath(name: string): string;
  tools: { register(tool: ToolDefinition): Dispose };
  sandboxPolicy: { resolve(request: { session?: Session; mode?: string }): Policy };
  fs: {
    resolve(path: string): Promise<object>;
    processPath(target: object): string;
    stat(target: object): Promise<object | undefined>;
  };
  connection: {
    rpc: {
      handle(
        channel: string,
        handler: (endpoint: string, payload: Request[]) => Promise<unknown>,
        options: { authority: "trusted-host" },
      ): Dispose;
    };
    fetch?: {
      register(route: {
        path: string;
        methods: string[];
        requestBody: "buffered";
        fetch(request: Body): Promise<Response>;
      }): Dispose;
    };
  };
  webServer: object;
}

/** A listener that wraps those after it. */
type Around<Given extends unknown[], Result> = (
  ...args: [...Given, next: () => Promise<Result>]
) => Promise<Result>;

interface Hooks {
  "session/event"(session: Session, event: SessionEvent): void;
  "agent/created"(start: { agent: Agent }): void;
  "agent/status"(change: { agent: Agent; status: string }): void;
  "agent/pre-step": Around<
    [{ agent: Agent; messages: Message[]; turn: number; step: number }],
    { kind: "enter"; messages: Message[] } | { kind: "reject" }
  >;
  "tools/pre-execute": Around<[Execution], { kind: string; reason?: string }>;
  "tools/execute": Around<[Execution], ToolResult>;
  "tools/post-execute": Around<[Execution, ToolResult], { kind: string; content?: Block[] }>;
}

export interface HostContext extends Context<Services> {
  on<Name extends keyof Hooks>(name: Name, listener: Hooks[Name]): Dispose;
}

export type HostScope<Name extends keyof Services> = Context<Services> & Pick<Services, Name>;
