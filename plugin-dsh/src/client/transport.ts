import type { Answer, Request } from "../channel.js";
import { dial } from "../releases.js";
import { remembered } from "../remembered.js";
import type { ClientScope } from "./services.js";

export type Ask = (request: Request) => Promise<unknown>;

/** A browser gives DSH six connections for all its tabs, so a view that is gone must not hold one for long. */
const WAIT_MS = 2000;

function whenVisible(): Promise<unknown> | undefined {
  if (!document.hidden) return undefined;
  return new Promise((resolve) => document.addEventListener("visibilitychange", resolve, { once: true }));
}

export function createAsk(ctx: ClientScope): Ask {
  const exchange = remembered(dial);
  const send = async (requests: Request[]) => (await exchange(ctx))(requests);
  let next: { requests: Request[]; answers: Promise<Answer[]> } | undefined;

  async function inBatch(request: Request): Promise<Answer | undefined> {
    if (!next) {
      const requests: Request[] = [];
      const answers = new Promise((resolve) => setTimeout(resolve)).then(() => {
        next = undefined;
        return send(requests);
      });
      next = { requests, answers };
    }
    const place = next.requests.push(request) - 1;
    return (await next.answers)[place];
  }

  async function wait(request: Request): Promise<Answer | undefined> {
    await whenVisible();
    const [answer] = await send([
      { ...request, request: { ...(request.request as object), timeout: WAIT_MS } },
    ]);
    return answer;
  }

  return async (request) => {
    const answer = await (request.method === "wait" ? wait(request) : inBatch(request));
    if (answer && "value" in answer) return answer.value;
    throw Object.assign(new Error(answer?.error), { kind: answer?.kind });
  };
}
