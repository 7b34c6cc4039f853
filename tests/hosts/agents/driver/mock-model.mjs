import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

/** By the last word of the route. */
const FRAMES = {
  messages: messageEvents,
  responses: responseEvents,
  completions: completionEvents,
  streamGenerateContent: candidateEvents,
};

/**
 * A scripted model on loopback that speaks Anthropic's and Google's APIs, and both of OpenAI's.
 *
 * `model.script(steps)` gives a prompt. Whoever is sent that prompt, subagents included, gets one step per
 * request and then "Done.". A step is a call (`{ tool, input, namespace? }`), an array of calls to make at
 * once, or a function of the request body that returns either, or nothing to end the turn.
 */
export async function startModel() {
  const scripts = [];
  const requests = [];
  let serial = 0;

  async function nextCalls(body) {
    const history = (body.messages ?? body.input ?? body.contents).filter(
      ({ role, type }) => role === "user" || type === "agent_message",
    );
    const marker = [...JSON.stringify(history.map(promptText)).matchAll(/\[script (\d+)\]/g)].at(-1);
    const isSideRequest = !body.input && !body.tools?.length;
    const step = isSideRequest ? undefined : scripts[marker?.[1]]?.shift();
    const calls = typeof step === "function" ? await step(body) : step;
    return [calls ?? []].flat().map((call) => ({ id: `call_${process.pid}_${++serial}`, ...call }));
  }

  const server = createServer(async (request, response) => {
    const frame = FRAMES[request.url.split("?")[0].split(/[/:]/).at(-1)];
    if (!frame || request.method !== "POST") return response.writeHead(404).end();
    const body = await json(request);
    requests.push(body);
    const events = frame(await nextCalls(body), `reply_${++serial}`, body.model);
    response.writeHead(200, { "content-type": "text/event-stream" });
    response.end(events.map(eventText).join(""));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  return {
    url: `http://127.0.0.1:${server.address().port}`,
    /** Every request body so far. */
    requests,
    script: (steps, words = "Do the work") => `${words} [script ${scripts.push([...steps]) - 1}]`,
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}

/** Leaves out tool results, which may quote a subagent's prompt. */
function promptText({ parts, content = parts }) {
  return typeof content === "string"
    ? content
    : content.map((block) => block.text ?? block.encrypted_content);
}

function eventText(event) {
  const data = `data: ${typeof event === "string" ? event : JSON.stringify(event)}\n\n`;
  return event.type ? `event: ${event.type}\n${data}` : data;
}

function completionEvents(calls, id, model) {
  const tool_calls = calls.map(({ id, tool: name, input }, index) => ({
    index,
    id,
    type: "function",
    function: { name, arguments: JSON.stringify(input) },
  }));
  const chunk = (delta, finish_reason, more) => ({
    ...{ id, object: "chat.completion.chunk", created: 0, model },
    choices: [{ index: 0, delta, finish_reason }],
    ...more,
  });
  const usage = { prompt_tokens: 10, completion_tokens: 1, total_tokens: 11 };
  return [
    chunk({ role: "assistant", ...(calls.length ? { tool_calls } : { content: "Done." }) }, null),
    chunk({}, calls.length ? "tool_calls" : "stop", { usage }),
    "[DONE]",
  ];
}

function candidateEvents(calls) {
  const parts = calls.map(({ tool: name, input: args }) => ({ functionCall: { name, args } }));
  const content = { role: "model", parts: calls.length ? parts : [{ text: "Done." }] };
  const usageMetadata = { promptTokenCount: 10, candidatesTokenCount: 1, totalTokenCount: 11 };
  return [{ candidates: [{ content, finishReason: "STOP" }], usageMetadata }];
}

function messageEvents(calls, id, model) {
  const blocks = calls.map(({ id, tool, input }) => [
    { type: "tool_use", id, name: tool, input: {} },
    { type: "input_json_delta", partial_json: JSON.stringify(input) },
  ]);
  if (!calls.length)
    blocks.push([
      { type: "text", text: "" },
      { type: "text_delta", text: "Done." },
    ]);
  const usage = { input_tokens: 10, output_tokens: 1 };
  return [
    {
      type: "message_start",
      message: { id, type: "message", role: "assistant", model, content: [], stop_reason: null, usage },
    },
    ...blocks.flatMap(([content_block, delta], index) => [
      { type: "content_block_start", index, content_block },
      { type: "content_block_delta", index, delta },
      { type: "content_block_stop", index },
    ]),
    { type: "message_delta", delta: { stop_reason: calls.length ? "tool_use" : "end_turn" }, usage },
    { type: "message_stop" },
  ];
}

function responseEvents(calls, id) {
  const items = calls.map(({ id: call_id, tool: name, input, namespace }) =>
    typeof input === "string"
      ? { type: "custom_tool_call", call_id, name, input }
      : { type: "function_call", call_id, name, namespace, arguments: JSON.stringify(input) },
  );
  if (!calls.length)
    items.push({ type: "message", role: "assistant", id, content: [{ type: "output_text", text: "Done." }] });
  return [
    { type: "response.created", response: { id } },
    ...items.map((item) => ({ type: "response.output_item.done", item })),
    {
      type: "response.completed",
      response: { id, usage: { input_tokens: 10, output_tokens: 5, total_tokens: 15 } },
    },
  ];
}
