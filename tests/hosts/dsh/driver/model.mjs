import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

export const REFUSAL = Symbol("an error from the model");

const textOf = ({ content }) =>
  typeof content === "string" ? content : (content ?? []).map(({ text }) => text ?? "").join("");

/**
 * A scripted model on loopback that speaks DeepSeek's chat completions.
 *
 * After `model.script(prompt, steps)`, whoever is sent that prompt gets one step per request and then "Done.".
 * A step is a call `{ tool, input }`, the answer's text, `REFUSAL`, or a function of the request that gives one.
 */
export async function startModel() {
  const scripts = new Map();
  const requests = [];
  let serial = 0;

  async function reply(body) {
    const { messages, tools } = body;
    const at = messages.findLastIndex((it) => it.role === "user" && scripts.has(textOf(it)));
    // A request without tools asks for the session's title.
    if (!tools?.length)
      return { content: [...scripts.keys()].find((it) => JSON.stringify(messages).includes(it)) };
    requests.push(messages.map((message) => ({ role: message.role, text: textOf(message) })));
    const made = messages.slice(at).filter(({ role }) => role === "assistant").length;
    const next = (at >= 0 && scripts.get(textOf(messages[at]))[made]) || "Done.";
    const step = typeof next === "function" ? await next(requests.at(-1)) : next;
    if (step === REFUSAL) return undefined;
    if (typeof step === "string") return { content: step };
    const call = { name: step.tool, arguments: JSON.stringify(step.input) };
    return { tool_calls: [{ index: 0, id: `call_${++serial}`, type: "function", function: call }] };
  }

  const server = createServer(async (request, response) => {
    const delta = await reply(await json(request));
    if (!delta) return response.writeHead(400).end(JSON.stringify({ error: { message: "Refused." } }));
    const end = { index: 0, delta: {}, finish_reason: delta.tool_calls ? "tool_calls" : "stop" };
    const chunks = [
      { choices: [{ index: 0, delta }] },
      { choices: [end], usage: { prompt_tokens: 10, completion_tokens: 5 } },
    ];
    response.writeHead(200, { "content-type": "text/event-stream" });
    response.end(
      [...chunks.map((it) => JSON.stringify(it)), "[DONE]"].map((it) => `data: ${it}\n\n`).join(""),
    );
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  return {
    url: `http://127.0.0.1:${server.address().port}`,
    /** The messages of every request so far, as `{ role, text }`. */
    requests,
    script: (prompt, steps) => scripts.set(prompt, steps),
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}

export const read = (file_path) => ({ tool: "read", input: { file_path } });
export const write = (file_path, content) => ({ tool: "write", input: { file_path, content } });
export const edit = (file_path, old_string, new_string) => ({
  tool: "edit",
  input: { file_path, old_string, new_string },
});
export const bash = (command, description = "Run a command", more = {}) => ({
  tool: "bash",
  input: { command, description, ...more },
});
export const subagent = (prompt, run_in_background) => ({
  tool: "subagent",
  input: { description: "Help", prompt, run_in_background },
});
