/** Paints the first screen as the server drew it, and only then starts the app, which is ten times this size. */
import { addContainer, blockOf } from "../document.js";
import { savedSettings } from "../settings.js";
import { readAddress, writeAddress } from "./address.js";
import { type FirstScreen, roomIn, type Visit } from "./visit.js";

// A new run on the same port has a new token, and pasting its address changes only the fragment.
addEventListener("hashchange", () => location.reload());

async function send(path: string, secret: string | null, request: unknown): Promise<unknown> {
  const headers = { authorization: `Bearer ${secret}`, "content-type": "application/json" };
  const response = await fetch(path, { method: "POST", headers, body: JSON.stringify(request) });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

async function redeem(ticket: string): Promise<string> {
  const token = String(await send("/ticket", ticket, {}));
  writeAddress("ticket", undefined);
  writeAddress("token", token);
  return token;
}

const ticket = readAddress("ticket");
const token = ticket ? redeem(ticket) : readAddress("token");
const post = async (path: string, request: unknown) =>
  send(path, token instanceof Promise ? await token : token, request);

function draw(container: HTMLElement, html: string): void {
  container.innerHTML = html;
  for (const element of container.querySelectorAll<HTMLElement>("[data-style]")) {
    element.style.cssText = element.dataset.style ?? "";
    delete element.dataset.style;
  }
}

async function start(): Promise<void> {
  const turn = Number(readAddress("turn")) || undefined;
  const visit: Visit = { turn, settings: savedSettings(), room: roomIn(innerWidth, innerHeight) };
  // If this fails, so do the app's own requests, and the app says why.
  const asked = post("/first-screen", visit).catch(() => undefined);
  const parsed = new Promise((resolve) => addEventListener("DOMContentLoaded", resolve));
  const container = addContainer();
  const screen = (await asked) as FirstScreen | undefined;
  if (screen) draw(container, screen.html);
  // A task queued from a frame's callback runs once that frame is painted.
  await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  await parsed;
  globalThis.handover = { visit, container, answers: screen?.answers, post };
  document.body.append(Object.assign(document.createElement("script"), { text: blockOf("later") }));
}

void start();
