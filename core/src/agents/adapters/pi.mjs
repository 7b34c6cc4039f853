import { send } from "./send.mjs";

async function report(name, ctx, fields) {
  const answer = await send(name, { session_id: ctx.sessionManager.getSessionId(), cwd: ctx.cwd, ...fields });
  if (answer.warning && ctx.hasUI) ctx.ui.notify(answer.warning, "warning");
  return answer;
}

const callOf = ({ toolName, toolCallId, input }) => ({
  tool_name: toolName,
  tool_use_id: toolCallId,
  tool_input: input,
});

export default function turnback(pi) {
  pi.on("before_agent_start", async ({ prompt }, ctx) => {
    const { context } = await report("UserPromptSubmit", ctx, { prompt });
    return context && { message: { customType: "turnback", content: context, display: false } };
  });
  pi.on("tool_call", async (call, ctx) => {
    const { denial } = await report("PreToolUse", ctx, callOf(call));
    return denial && { block: true, reason: denial };
  });
  pi.on("tool_result", async (call, ctx) => {
    const { context } = await report("PostToolUse", ctx, callOf(call));
    return context && { content: [...call.content, { type: "text", text: context }] };
  });
  // Retries and queued messages can follow `agent_end`.
  pi.on("agent_settled", async ({ aborted }, ctx) => {
    await report(aborted ? "Interrupt" : "Stop", ctx);
  });
}
