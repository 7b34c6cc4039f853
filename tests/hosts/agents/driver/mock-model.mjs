import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

/**
 * A scripted model on loopback that speaks both Anthropic's Messages API and OpenAI's Responses API.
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
    const history = (body.messages ?? body.input).filter(
      ({ role, type }) => role === "user" || type === "agent_message",
    );
    const marker = [...JSON.stringify(history.map(promptText)).matchAll(/\[script (\d+)\]/g)].at(-1);
    const isSideRequest = body.messages && !body.tools?.length;
    const step = isSideRequest ? undefined : scripts[marker?.[1]]?.shift();
    const calls = typeof step === "function" ? await step(body) : step;
    return [calls ?? []].flat().map((call) => ({ id: `call_${process.pid}_${++serial}`, ...call }));
  }

  const server = createServer(async (request, response) => {
    const frame = { "/v1/messages": messageEvents, "/v1/responses": responseEvents }[
      request.url.split("?")[0]
    ];
    if (!frame || request.method !== "POST") return response.writeHead(404).end();
    const body = await json(request);
    requests.push(body);
    const events = frame(await nextCalls(body), `reply_${++serial}`, body.model);
    response.writeHead(200, { "content-type": "text/event-stream" });
    response.end(events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(""));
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
function promptText({ content }) {
  return typeof content === "string"
    ? content
    : content.map((block) => block.text ?? block.encrypted_content);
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
