/** The plugin's rows in the conversation. */
import type { ReactNode } from "react";
import { CallDiff, CheckpointRow, TurnCard } from "turnback/ui";
import { hasChanges, messageOf, turnFacts, useCell, useStrings, useTurn } from "turnback/view";
import { defineNodes, openSession } from "../releases.js";
import {
  type CallData,
  type CheckpointData,
  callNode,
  checkpointNode,
  ROW_TOOLS,
  type TurnData,
  turnNode,
} from "./nodes.js";
import { type Plugin, withReview } from "./plugin.js";
import type { Review } from "./reviews.js";
import { fill, type SessionProps } from "./services.js";
import { WORDS } from "./strings.js";

type NodeProps<Data> = SessionProps & Review & { node: { data: Data } };

interface ToolRowProps extends SessionProps {
  callId: string;
  toolName: (typeof ROW_TOOLS)[number];
  block: { time: number };
}

const NODE_SLOT = "conversation.chat.node";
const TOOL_SLOT = "tool.call.toolview";

/** A subagent's turns are part of its parent's, and are shown there. */
function TurnEnd({ node: { data }, store, subagent, sessionAt }: NodeProps<TurnData>) {
  const ref = { session: sessionAt(data.time), key: data.key };
  const turn = useTurn(store, subagent ? undefined : ref);
  const t = useStrings(store);
  const { completed } = WORDS[useCell(store.settings).locale];
  if (turn && hasChanges(turn)) return <TurnCard store={store} turn={ref} />;
  if (!turn?.steps) return null;
  const facts = turnFacts(turn, t);
  return <p className="turnback-line">{turn.interrupted ? facts : `${completed} · ${facts}`}</p>;
}

function CallChanges({ node: { data }, store, sessionAt }: NodeProps<CallData>) {
  return <CallDiff store={store} session={sessionAt(data.time)} call={data.call} />;
}

export function addChatRows(plugin: Plugin): void {
  const { ctx, reviews, appearance } = plugin;

  function Checkpoint({ node: { data }, sessionId, store, subagent, sessionAt }: NodeProps<CheckpointData>) {
    if (subagent) return null;
    const { key, time, forkAt } = data;
    const fork = (atSeq: number) =>
      ctx.sessions
        .fork({ sessionId, atSeq, increaseTitle: true })
        .then((child) => openSession(ctx, child))
        .catch((error) => store.notify({ kind: "error", message: messageOf(error) }));
    const onFork = forkAt === undefined ? undefined : () => fork(forkAt);
    return <CheckpointRow store={store} turn={{ session: sessionAt(time), key }} onFork={onFork} />;
  }

  /** The row that this one hides stays for as long as the call has changed nothing, as when it fails. */
  function ToolRow(props: ToolRowProps): ReactNode {
    const { sessionId, callId, toolName, block } = props;
    const { review } = useCell(reviews(sessionId));
    const label = WORDS[useCell(appearance).locale].tools[toolName];
    const Hidden = ctx.slots
      .entries(TOOL_SLOT)
      .findLast(({ options }) => options.key === toolName)?.component;
    const fallback = Hidden && Hidden !== ToolRow ? <Hidden {...props} /> : label;
    if (!review) return fallback;
    return (
      <CallDiff
        store={review.store}
        session={review.sessionAt(block.time)}
        call={callId}
        {...{ label, fallback }}
      />
    );
  }

  defineNodes(ctx, [checkpointNode, callNode, turnNode]);
  fill(ctx, NODE_SLOT, { key: checkpointNode.kind }, withReview(plugin, Checkpoint));
  fill(ctx, NODE_SLOT, { key: callNode.kind }, withReview(plugin, CallChanges));
  fill(ctx, NODE_SLOT, { key: turnNode.kind }, withReview(plugin, TurnEnd));
  // Two plugins with one priority would stop the page from loading, and others take -1.
  for (const key of ROW_TOOLS) fill(ctx, TOOL_SLOT, { key, priority: -17, locale: "conversation" }, ToolRow);
}
