import { randomUUID } from "node:crypto";
import {
  type Action,
  describeCall,
  forkNote,
  type Recorded,
  type ToolCall,
  versionNote,
} from "turnback/host";
import type { Places } from "./places.js";
import { quietly, warn } from "./quietly.js";
import type { Execution, HostContext, Message, Session } from "./services.js";
import { isOwnTool } from "./tools.js";

const CUT_SHORT = ["aborted", "interrupted"];

/** What the history tools write records itself. */
function callOf({ callId, name, arguments: args }: Execution): ToolCall {
  return isOwnTool(name) ? { key: callId, tool: name, reach: "nowhere" } : describeCall(callId, name, args);
}

function promptOf(messages: Message[]): string {
  const typed = messages.filter(({ source }) => source.kind === "user");
  const blocks = (typed.length ? typed : messages).flatMap(({ content }) => content);
  return blocks.flatMap(({ text }) => text ?? []).join("\n");
}

function notice(text: string): Message {
  const source = { kind: "plugin:turnback", form: "notice", summary: "The user undid changes" };
  return { id: randomUUID(), role: "user", content: [{ type: "text", text }], source };
}

/** Translates DSH's hooks into the recorder's events. */
export function record(ctx: HostContext, places: Places): void {
  /** The turn that each session works for. A subagent's is the one its parent was in when it set to work. */
  const turns = new Map<string, string | undefined>();
  /** When the user last answered each session's request for more rights, which a tool makes as it runs. */
  const approvals = new WeakMap<Session, number>();
  const ends = new WeakMap<Execution, Recorded | undefined>();

  function send({ header }: Session, action: Action): Promise<Recorded | undefined> {
    const [turn, at] = [turns.get(header.id), Date.now()];
    return quietly(async () => {
      const { owner, workspace } = await places.of(header.id);
      const subagent = owner.id === header.id ? undefined : header.id;
      const event = { agent: "dsh", session: owner.id, turn, subagent, cwd: header.cwd, action };
      const recorded = await workspace?.record(event, at);
      if (recorded?.warning) warn(recorded.warning);
      return recorded;
    });
  }

  const isSubagent = ({ header }: Session): boolean => header.origin === "subagent";

  /** A fork goes on with its parent's numbers for turns. */
  async function noteOnInherited({ header }: Session, turn: number): Promise<string | undefined> {
    if (!header.parentSession || header.origin === "subagent") return undefined;
    const { workspace } = await places.of(header.id);
    const lineage = (await places.lineage(header)).map(({ id }) => id);
    const earlier = Array.from({ length: turn - 1 }, (_, index) => String(index + 1));
    return workspace && forkNote(workspace, lineage, earlier);
  }

  ctx.on("agent/session-start", ({ agent: { session } }) => {
    if (!isSubagent(session)) void send(session, { kind: "sessionStart" });
  });

  ctx.on("agent/pre-step", async ({ agent: { session }, messages, turn, step }, next) => {
    const decision = await next();
    if (step !== 1 || decision.kind !== "enter" || !decision.messages.length) return decision;
    if (!isSubagent(session)) turns.set(session.header.id, String(turn));
    const recorded = await quietly(() =>
      send(
        session,
        isSubagent(session) ? { kind: "subagentStart" } : { kind: "turnStart", prompt: promptOf(messages) },
      ),
    );
    const notes = [await quietly(() => noteOnInherited(session, turn)), recorded?.note];
    const text = notes.filter(Boolean).join("\n\n");
    return text ? { ...decision, messages: [...decision.messages, notice(text)] } : decision;
  });

  // This hook wraps the tool alone: a denied call never gets here, and a cancelled one returns through it.
  ctx.on("tools/execute", async (execution, next) => {
    const session = execution.agent?.session;
    const call = await quietly(() => callOf(execution));
    if (!session || !call) return next();
    await send(session, { kind: "callStart", call });
    if (call.reach === "nowhere") return next();
    const started = Date.now();
    let original: unknown;
    try {
      const result = await next();
      original = result.value?.before;
      return result;
    } finally {
      const end = await send(session, {
        kind: "callEnd",
        call,
        duration: Date.now() - Math.max(started, approvals.get(session) ?? 0),
        original: typeof original === "string" ? original : undefined,
      });
      ends.set(execution, end);
    }
  });

  async function hashesAfter(execution: Execution): Promise<string | undefined> {
    const [end, header] = [ends.get(execution), execution.agent?.session.header];
    const workspace = header && end?.versions.length && (await places.of(header.id)).workspace;
    return workspace ? versionNote(workspace, end) : undefined;
  }

  ctx.on("tools/post-execute", async (execution, result, next) => {
    const decision = await next();
    // DSH takes new content or a new value from these hooks, but not both.
    if (result.isError || decision.kind !== "accept" || "value" in decision) return decision;
    const hashes = await quietly(() => hashesAfter(execution));
    if (!hashes) return decision;
    return {
      ...decision,
      content: [...(decision.content ?? result.content), { type: "text", text: `\n${hashes}` }],
    };
  });

  ctx.on("session/event", (session, { type, time, data }) => {
    const { id, parentSession = "" } = session.header;
    // By a background subagent's first step, its parent may be in a later turn.
    if (type === "turn/start" && isSubagent(session)) turns.set(id, turns.get(parentSession));
    if (type === "approval/decided") approvals.set(session, time);
    // Unlike `agent/turn-stopping`, the log also tells of a turn that was cancelled or failed.
    if (type !== "turn/end") return;
    if (isSubagent(session)) void send(session, { kind: "subagentEnd" });
    else if (turns.get(id) === String(data.turn))
      void send(session, { kind: "turnEnd", interrupted: CUT_SHORT.includes(data.reason?.kind ?? "") });
  });
}
