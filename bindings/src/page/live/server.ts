/** Requests to the server of `turnback review`. Their errors have a `kind`, by which views word them. */
import type { FailureKind } from "../../view.js";
import { readAddress, writeAddress } from "./address.js";

const failure = (kind: FailureKind, message: string) => Object.assign(new Error(message), { kind });

async function send(path: string, secret: string | null, request: unknown): Promise<unknown> {
  const headers = { authorization: `Bearer ${secret}`, "content-type": "application/json" };
  const unreachable = ({ message }: Error) => Promise.reject(failure("serverGone", message));
  const response = await fetch(path, { method: "POST", headers, body: JSON.stringify(request) }).catch(
    unreachable,
  );
  const text = await response.text().catch(unreachable);
  if (response.ok) return JSON.parse(text);
  if (response.status === 401) throw failure("expiredAddress", text);
  if (!response.headers.get("content-type")?.includes("json")) throw failure("badRequest", text);
  const { kind, message } = JSON.parse(text);
  throw failure(kind, message);
}

async function redeem(ticket: string): Promise<string> {
  const token = String(await send("/ticket", ticket, {}));
  writeAddress({ ticket: undefined, token });
  return token;
}

const ticket = readAddress("ticket");
const token = ticket ? redeem(ticket) : readAddress("token");

export const post = async (path: string, request: unknown) => send(path, await token, request);
