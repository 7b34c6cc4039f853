/**
 * All that differs between releases of DSH, each found by a feature test. The first branch of each is what
 * 0.1.0-rc.8 has; the others follow the declarations of 0.1.2 and later.
 */
import type { Answer, Exchange, Request } from "./channel.js";
import type { ClientContext, ClientScope, NodeDefinition } from "./client/services.js";
import type { SessionHeader } from "./dsh.js";
import type { HostContext, HostScope, Persistence, Session, StoredSession } from "./host/services.js";

const CHANNEL = "/turnback";
const ENDPOINT = "requests";
const ROUTE = `/api${CHANNEL}/${ENDPOINT}`;

/** The host guards both ways as it does its own API. From 0.1.5 `rpc.handle` throws; before, POST routes may. */
export function listen(scope: HostScope<"connection">, exchange: Exchange): void {
  const { rpc, fetch } = scope.connection;
  try {
    const handle = async (_: string, batch: Request[]) => ({ ok: true, value: await exchange(batch) });
    scope.effect(() => rpc.handle(CHANNEL, handle, { authority: "trusted-host" }));
  } catch (error) {
    if (!fetch) throw error;
    const answer = async (request: Body) => Response.json(await exchange(await request.json()));
    scope.effect(() =>
      fetch.register({ path: ROUTE, methods: ["POST"], requestBody: "buffered", fetch: answer }),
    );
  }
}

/** Finds the way that works with an empty batch, so that no real request is ever sent twice. */
export async function dial({ connection }: ClientScope): Promise<Exchange> {
  const byRpc: Exchange = async (batch) => {
    const result = await connection.rpc.call(CHANNEL, ENDPOINT, batch);
    if (!result.ok) throw new Error(result.error.message);
    return result.value as Answer[];
  };
  const byRoute: Exchange = async (batch) => {
    const headers = { "content-type": "application/json" };
    const response = await fetch(ROUTE, { method: "POST", headers, body: JSON.stringify(batch) });
    if (!response.ok) throw new Error(`DSH answered ${response.status}.`);
    return response.json();
  };
  const tried = (way: Exchange) => way([]).then(() => way);
  return tried(byRpc).catch(() => tried(byRoute));
}

export async function readStored(persistence: Persistence, id: string): Promise<StoredSession> {
  if ("inspect" in persistence) return persistence.inspect(id);
  const handle = await persistence.open(id, "read");
  try {
    const log = await handle.read();
    return { meta: handle.header, events: Array.isArray(log) ? log : log.events };
  } finally {
    await handle.close();
  }
}

export async function listStored(persistence: Persistence): Promise<SessionHeader[]> {
  return (await persistence.list()).map((entry) => ("header" in entry ? entry.header : entry));
}

/** From 0.2.1 a session can move, and its header tells only where it began. */
export const presentFolder = (ctx: HostContext, session: Session): string | undefined =>
  ctx.get("workingDirectory")?.get(session) ?? session.header.cwd;

export const isMove = (type: string): boolean => /^(working-directory|workspace-root)\/change$/.test(type);

export function defineNodes(ctx: ClientContext, definitions: NodeDefinition[]): void {
  for (const definition of definitions) {
    ctx.inject(["conversationEvents"], (it) => it.effect(() => it.conversationEvents.register(definition)));
    ctx.inject(["uiConversation"], (it) => it.effect(() => it.uiConversation.events.register(definition)));
  }
}

/** A subcall of code mode has ended. */
export const isDispatch = (type: string): boolean => /^tool\/(code|ptc)-dispatch$/.test(type);

export function openSession(ctx: ClientScope, id: string): void {
  if (ctx.sessions.open) ctx.sessions.open(id);
  else ctx.get("uiWorkspace")?.openSession(id);
}

/** From 0.1.5 a sidebar with tabs replaces the details column. The function opens ours, if there is one. */
export function addSidebarTab(ctx: ClientContext, id: string, title: () => string): () => boolean {
  ctx.inject(["sidebarRightTabs"], (it) =>
    it.effect(() => it.sidebarRightTabs.register({ id, kind: id, title })),
  );
  return () => {
    const sidebar = ctx.get("sidebarRight");
    sidebar?.openTab(id);
    return sidebar !== undefined;
  };
}

/** Slots that rc.8 lacks. Filling one that a host does not have does nothing. */
export const SIDEBAR_TAB_SLOT = "sidebar.right.pane.tab";
export const SESSION_ROW_SLOTS = ["sidebar.workspaces.session.row.action", "sidebar.session.row.hover"];
