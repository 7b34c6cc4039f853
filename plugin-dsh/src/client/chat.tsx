/** The plugin's rows in the conversation. */
import { type ReactNode, useEffect, useRef } from "react";
import { CallDiff, CheckpointRow, TurnCard } from "turnback/ui";
import { hasChanges, messageOf, turnFacts, useCell, useStrings, useTurn } from "turnback/view";
import { defineNodes, openSession } from "../releases.js";
import {
  type CallData,
  type CheckpointData,
  callNode,
  checkpointNode,
  ROW_TOOLS,
  type TurnEndData,
  turnNode,
} from "./nodes.js";
import { type Plugin, withReview } from "./plugin.js";
import type { OpenFile, Review } from "./reviews.js";
import { fill, type SessionProps } from "./services.js";
import { WORDS } from "./strings.js";

type NodeProps<Data> = SessionProps & Review & { node: { data: Data }; openFile: OpenFile };

interface ToolRowProps extends SessionProps {
  callId: string;
  toolName: (typeof ROW_TOOLS)[number];
  block: { time: number };
}

const NODE_SLOT = "conversation.chat.node";
const TOOL_SLOT = "tool.call.toolview";

/** A subagent's turns are part of its parent's, and are shown there. */
function TurnEnd({ node: { data }, store, subagent, sessionAt }: NodeProps<TurnEndData>) {
  const ref = { session: sessionAt(data.time), key: data.key };
  const turn = useTurn(store, subagent ? undefined : ref);
  const t = useStrings(store);
  const { endings } = WORDS[useCell(store.settings).locale];
  if (!turn?.endedAt) return null;
  if (hasChanges(turn)) return <TurnCard store={store} turn={ref} />;
  if (!turn.steps) return null;
  const line = [endings[data.reason ?? ""], turnFacts(turn, t)].filter(Boolean).join(" · ");
  return <p className="turnback-line">{line}</p>;
}

function CallChanges({ node: { data }, store, sessionAt }: NodeProps<CallData>) {
  return <CallDiff store={store} session={sessionAt(data.time)} call={data.call} />;
}

export function addChatRows(plugin: Plugin): void {
  const { ctx, ask, reviews, appearance } = plugin;

  function Checkpoint(props: NodeProps<CheckpointData>) {
    const { node, sessionId, store, subagent, sessionAt, openFile, openFilesWith } = props;
    const { key, time, seq } = node.data;
    const isForking = useRef(false);
    useEffect(() => openFilesWith(openFile), [openFilesWith, openFile]);
    if (subagent) return null;

    async function fork(): Promise<void> {
      if (isForking.current) return;
      isForking.current = true;
      try {
        const atSeq = (await ask({ session: sessionId, method: "endBefore", request: seq })) as number;
        openSession(ctx, await ctx.sessions.fork({ sessionId, atSeq, increaseTitle: true }));
      } catch (error) {
        store.notify({ kind: "error", message: messageOf(error) });
      }
      isForking.current = false;
    }
    const turn = { session: sessionAt(time), key };
    return <CheckpointRow store={store} turn={turn} onFork={key === "1" ? undefined : fork} />;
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
