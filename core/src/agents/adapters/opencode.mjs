import { send } from "./send.mjs";

export const Turnback = async ({ directory, client }) => {
  /** A subagent has a session of its own. */
  const owners = new Map();
  const busy = new Set();
  let last;

  async function report(name, id, fields) {
    const who = { session_id: owners.get(id) ?? id, agent_id: owners.has(id) ? id : undefined };
    last = send(name, { ...who, cwd: directory, ...fields });
    const answer = await last;
    const body = { message: answer.warning, variant: "warning" };
    if (answer.warning) client?.tui?.showToast({ body }).catch(() => {});
    return answer;
  }

  const callOf = ({ tool, callID }, tool_input) => ({ tool_name: tool, tool_use_id: callID, tool_input });
  const endTurn = (name, id) => busy.delete(id) && report(name, id);

  return {
    async "chat.message"({ sessionID }, { message, parts }) {
      const typed = parts.filter(({ type, synthetic }) => type === "text" && !synthetic);
      busy.add(sessionID);
      const { context } = await report("UserPromptSubmit", sessionID, { prompt: typed });
      // Without all three ids the prompt fails.
      const ids = { id: `prt_${message.id.slice(4)}turnback`, sessionID, messageID: message.id };
      if (context) parts.push({ ...ids, type: "text", text: context, synthetic: true });
    },
    async "tool.execute.before"(call, { args }) {
      busy.add(call.sessionID);
      const { denial } = await report("PreToolUse", call.sessionID, callOf(call, args));
      if (denial) throw new Error(denial);
    },
    async "tool.execute.after"(call, result) {
      const { context } = await report("PostToolUse", call.sessionID, callOf(call, call.args));
      if (context && typeof result?.output === "string") result.output += `\n${context}`;
    },
    async event({ event: { type, properties = {} } }) {
      const { info, part, sessionID } = properties;
      if (type === "session.created" && info?.parentID) {
        owners.set(info.id, owners.get(info.parentID) ?? info.parentID);
      } else if (type === "message.part.updated" && part?.state?.status === "error") {
        // A tool that fails gets no after hook.
        await report("PostToolUse", part.sessionID, callOf(part, part.state.input));
      } else if (type === "session.error") {
        await endTurn("Interrupt", sessionID);
      } else if (type === "session.idle") {
        await endTurn("Stop", sessionID);
      }
    },
    // opencode does not wait for its events' handlers.
    dispose: () => last,
  };
};
