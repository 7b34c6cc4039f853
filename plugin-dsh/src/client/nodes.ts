/** Where the plugin's rows stand in the chat. DSH orders rows by a number near their event's `seq`. */
import type { SessionEvent } from "../dsh.js";
import { isDispatch } from "../releases.js";
import type { Match, NodeContext, NodeDefinition } from "./services.js";

export interface TurnData {
  key: string;
  time: number;
}

export interface TurnEndData extends TurnData {
  /** DSH's word for how it ended. */
  reason?: string;
}

export interface CheckpointData extends TurnData {
  seq: number;
}

export interface CallData {
  call: string;
  time: number;
}

/** These tools' own rows show their changes. */
export const ROW_TOOLS = ["write", "edit"] as const;

const AFTER_ROW = 0.07;
/** DSH puts an answer that was cut short at its step's end - 0.9, and the footer at - 0.8. */
const AFTER_CUT_ANSWER = -0.85;

function define<Data>(
  kind: string,
  match: NodeDefinition["match"],
  place: (context: NodeContext) => { at: Match; anchorSeq: number; data: Data } | undefined,
): NodeDefinition {
  return {
    kind,
    target: "chat",
    match,
    start: () => ({}),
    update: ({ state }) => state,
    buildViewNode(context) {
      const placed = place(context);
      if (!placed) return null;
      const { at, anchorSeq, data } = placed;
      const { key, id } = context;
      return { key, kind, id, target: "chat", anchorSeq, location: at.location, visibility: "visible", data };
    },
  };
}

const ofTurn =
  (...types: string[]) =>
  ({ type, data }: SessionEvent) =>
    type === "turn/start" || types.includes(type)
      ? { id: String(data.turn), role: type === "turn/start" ? ("start" as const) : ("update" as const) }
      : null;

/** Above each prompt. */
export const checkpointNode = define<CheckpointData>("turnback-checkpoint", ofTurn(), ({ id, start }) => {
  if (!start) return undefined;
  const { seq, time } = start.event;
  return { at: start, anchorSeq: seq, data: { key: id, time, seq } };
});

/**
 * After the answer, but before DSH's footer: any row below that disables its Branch button.
 * It is there from the first step's end, since a turn that is stopped may never log its own.
 */
export const turnNode = define<TurnEndData>(
  "turnback-turn",
  ofTurn("assistant/message", "tool/call", "step/end", "turn/end"),
  ({ id, matches }) => {
    const last = (...types: string[]) => matches.findLast(({ event }) => types.includes(event.type));
    const end = last("turn/end", "step/end");
    const row = last("assistant/message", "tool/call")?.event;
    const step = last("step/end")?.event;
    if (!end) return undefined;
    const wasCut = step && step.data.step !== row?.data.step;
    const anchorSeq = wasCut ? step.seq + AFTER_CUT_ANSWER : (row ?? end.event).seq + AFTER_ROW;
    const data = { key: id, time: (matches[0] ?? end).event.time, reason: end.event.data.reason?.kind };
    return { at: end, anchorSeq, data };
  },
);

/** Under the row of any other call, since a command or an unknown tool may change anything. */
export const callNode = define<CallData>(
  "turnback-call",
  ({ type, data }) => {
    const id = type === "tool/call" ? data.callId : isDispatch(type) && data.subCallId;
    return id && !ROW_TOOLS.some((tool) => tool === data.name) ? { id, role: "start" } : null;
  },
  ({ id, start }) =>
    start && {
      at: start,
      anchorSeq: start.event.seq + AFTER_ROW / 2,
      data: { call: id, time: start.event.time },
    },
);
