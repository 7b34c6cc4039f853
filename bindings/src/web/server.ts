import { randomBytes, timingSafeEqual } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { messageOf } from "../errors.js";
import { pageScript } from "./assets.js";
import { htmlPage } from "./html.js";
import type { Routes } from "./routes.js";

export interface ReviewServer {
  /** Holds the token: whoever has it can read and undo. */
  url: string;
  /** Works once. It is for a browser's command line, which other users of the machine can read. */
  launchUrl: string;
  close(): void;
}

type Reply = [status: number, body: string | Buffer, type?: string];

const MAX_REQUEST_BYTES = 1024 * 1024;
/** Any port, since a tunnel may forward another. A name that merely resolves to loopback is refused. */
const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/;
const HEADERS = {
  "cache-control": "no-store",
  "content-security-policy": "frame-ancestors 'none'",
  "cross-origin-opener-policy": "same-origin",
  "cross-origin-resource-policy": "same-origin",
  "x-content-type-options": "nosniff",
};

const newSecret = () => randomBytes(24).toString("base64url");

function bears({ headers }: IncomingMessage, secret: string): boolean {
  const [given, wanted] = [Buffer.from(headers.authorization ?? ""), Buffer.from(`Bearer ${secret}`)];
  return given.length === wanted.length && timingSafeEqual(given, wanted);
}

/** Serves the review page on loopback. With no port, the system picks a free one. */
export async function serveReview(routes: Routes, port = 0): Promise<ReviewServer> {
  const page = Buffer.from(htmlPage({ script: pageScript("app"), online: true }));
  const token = newSecret();
  let ticket = newSecret();

  async function answer(request: IncomingMessage): Promise<Reply> {
    const { method, url = "", headers } = request;
    const { host = "", origin = `http://${host}` } = headers;
    if (!LOOPBACK_HOST.test(host)) return [403, "This server answers only to 127.0.0.1 and localhost."];
    if (origin !== `http://${host}`) return [403, "This server answers only to its own page."];
    if (method === "GET" && url === "/") return [200, page, "text/html"];
    if (method !== "POST") return [404, "Not found."];
    if (url === "/ticket" && bears(request, ticket)) {
      ticket = newSecret();
      return [200, JSON.stringify(token), "application/json"];
    }
    if (!bears(request, token))
      return [401, "This address is out of date. Open the one that turnback review printed."];
    if (!(Number(headers["content-length"]) <= MAX_REQUEST_BYTES))
      return [413, "A request must state its length, of 1 MiB at most."];
    return [200, JSON.stringify(await routes(url, await json(request))), "application/json"];
  }

  const server = createServer(async (request, response) => {
    const [status, body, type = "text/plain"] = await answer(request).catch(
      (error): Reply => [400, messageOf(error)],
    );
    response.writeHead(status, { ...HEADERS, "content-type": `${type}; charset=utf-8` }).end(body);
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  const base = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
  return {
    url: `${base}#token=${token}`,
    launchUrl: `${base}#ticket=${ticket}`,
    close: () => server.close().closeAllConnections(),
  };
}
