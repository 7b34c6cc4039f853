import { randomUUID } from "node:crypto";
import { describeCall, forkNote, type Recorded, type ToolCall, versionNote } from "turnback/host";
import type { Forks } from "./forks.js";
import type { Places } from "./places.js";
import { quietly } from "./quietly.js";
import { confinementOf } from "./sandbox.js";
import type { Execution, HostContext, Message, Session } from "./services.js";
import { isOwnTool } from "./tools.js";
import { isSubagent, type Turns } from "./turns.js";

const CUT_SHORT = ["aborted", "interrupted"];

/** What the history tools write records itself. */
function callOf(ctx: HostContext, execution: Execution): ToolCall {
  const { callId, name, arguments: args } = execution;
  if (isOwnTool(name)) return { key: callId, tool: name, reach: "nowhere" };
  return { ...describeCall(callId, name, args), confinedTo: confinementOf(ctx, execution) };
}

function promptOf(messages: Message[]): string {
  if (messages.some(({ source }) => source.kind === "retry")) return "Retry";
  const typed = messages.filter(({ source }) => source.kind === "user");
  const blocks = (typed.length ? typed : messages).flatMap(({ content }) => content);
  return blocks.flatMap(({ text }) => text ?? []).join("\n");
}

function notice(text: string): Message {
  const source = { kind: "plugin:turnback", form: "notice", summary: "From the user's review" };
  return { id: randomUUID(), role: "user", content: [{ type: "text", text }], source };
}

/** Translates DSH's hooks into the recorder's events. */
export function record(ctx: HostContext, places: Places, forks: Forks, turns: Turns): void {
  /** When the user last answered each session's request for more rights, which a tool makes as it runs. */
  const approvals = new WeakMap<Session, number>();
  const ends = new WeakMap<Execution, Recorded | undefined>();
  const send = turns.send.bind(turns);

  /** A fork goes on with its parent's numbers for turns. */
  async function noteOnInherited({ header }: Session, turn: number): Promise<string | undefined> {
    const lineage = header.origin === "subagent" ? [] : (await forks.lineage(header)).map(({ id }) => id);
    if (lineage.length < 2) return undefined;
    const { workspace } = await places.of(header.id);
    const earlier = Array.from({ length: turn - 1 }, (_, index) => String(index + 1));
    return workspace && forkNote(workspace, lineage, earlier);
  }

  ctx.on("agent/created", ({ agent: { session } }) => {
    if (!isSubagent(session)) void send(session, { kind: "sessionStart" });
  });

  ctx.on("agent/pre-step", async ({ agent: { session }, messages, turn, step }, next) => {
    const decision = await next();
    if (step !== 1 || decision.kind !== "enter" || !decision.messages.length) return decision;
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
    const call = await quietly(() => callOf(ctx, execution));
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

  // A turn that is stopped while it waits for the model may log no end.
  ctx.on("agent/status", ({ agent: { session }, status }) => {
    if (status === "idle" && !isSubagent(session)) void turns.end(session, true);
  });

  ctx.on("session/event", (session, { type, time, data }) => {
    // By a background subagent's first step, its parent may be in a later turn.
    if (type === "turn/start") turns.begin(session, String(data.turn));
    if (type === "approval/decided") approvals.set(session, time);
    // Unlike `agent/turn-stopping`, the log also tells of a turn that was cancelled or failed.
    if (type !== "turn/end") return;
    if (isSubagent(session)) void send(session, { kind: "subagentEnd" });
    else void turns.end(session, CUT_SHORT.includes(data.reason?.kind ?? ""));
  });
}
