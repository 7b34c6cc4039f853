/** The wasm module that the build embeds in a page, which holds a history in memory. */
import packed from "turnback:page";
import init, { type History } from "../../../generated/page.js";
import { connect, type ReviewService } from "../../protocol.js";

export { History, parsePatch } from "../../../generated/page.js";

export function fromBase64(base64: string): Uint8Array<ArrayBuffer> {
  const binary = atob(base64);
  const bytes = new Uint8Array(binary.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = binary.charCodeAt(index);
  return bytes;
}

export const toBytes = (text: string): Uint8Array => new TextEncoder().encode(text);

export async function loadModule(): Promise<void> {
  const stream = new Blob([fromBase64(packed)]).stream().pipeThrough(new DecompressionStream("gzip"));
  await init({ module_or_path: await new Response(stream).arrayBuffer() });
}

export const ask = (history: History, method: string, request: unknown) =>
  JSON.parse(history.ask(method, JSON.stringify(request), Date.now()));

/** Only the page's own requests change it, and views ask again after each, so there is nothing to wait for. */
export function serviceOf(history: History): ReviewService {
  return {
    ...connect(async (method, request) => ask(history, method, request)),
    wait: () => new Promise(() => {}),
  };
}

/** The next turn of the history's one session. */
export function startTurn(
  history: History,
  turn: number,
  facts: { prompt?: string; startedAt?: number; endedAt?: number } = {},
): void {
  const blank = {
    session: "sample",
    agent: "claude-code",
    prompt: "",
    startedAt: 0,
    interrupted: false,
    gaps: [],
  };
  history.startTurn(JSON.stringify({ ...blank, turn, ...facts }));
}
