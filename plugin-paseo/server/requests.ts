import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { Paseo, PluginServerContext } from "@getpaseo/plugin/server";
import { findRoot, mergeDraft, type Outcome, serve } from "turnback/host";
import {
  canEdit,
  describeAgent,
  mergeSource,
  openSource,
  readSettings,
  review,
  saveSettings,
  saveSource,
} from "../shared/contracts.js";
import { type AgentRecord, agentFile, currentSettings, settingsFile, signalsFile } from "./data.js";
import { mainRepositoryOf, mayBeBusy } from "./folders.js";
import type { Workspaces } from "./workspaces.js";

/** A turn has no number until it is reported. */
const UNNUMBERED_TURN = 0;

async function recordOf(agentId: string, paseo: Paseo): Promise<AgentRecord> {
  const known = agentFile(agentId).read();
  if (known) return known;
  const current = await paseo.agents.ref(agentId).refresh();
  if (!current) throw new Error("Paseo does not know this agent.");
  return { root: findRoot(current.agent.cwd), sessions: [] };
}

export function answerRequests(server: PluginServerContext, workspaces: Workspaces): void {
  server.handle(review, async ({ agentId, method, request }, { paseo }) => {
    const { root } = await recordOf(agentId, paseo);
    const writes = method === "undo" || method === "redo";
    if (writes && !existsSync(root)) throw new Error(`${root} no longer exists.`);
    const answer = await workspaces.use(root, (workspace) => serve(workspace.review)(method, request));
    if (!writes || !(await mayBeBusy(paseo, root))) return answer;
    return { ...(answer as Outcome), running: [...(answer as Outcome).running, UNNUMBERED_TURN] };
  });

  server.handle(describeAgent, async ({ agentId }, { paseo }) => {
    const { root, sessions } = await recordOf(agentId, paseo);
    const hasHooks = sessions.some((session) => session !== agentId);
    return { sessions: [...new Set([agentId, ...sessions])], hasHooks, gone: !existsSync(root) };
  });

  async function locate(agentId: string, path: string, paseo: Paseo) {
    const own = (await recordOf(agentId, paseo)).root;
    const root = mainRepositoryOf(own) ?? own;
    return { root, place: resolve(root, path), moved: root !== own };
  }

  server.handle(openSource, async ({ agentId, path }, { paseo }) => {
    const { root, place, moved } = await locate(agentId, path, paseo);
    return { file: await workspaces.use(root, ({ editor }) => editor.open(path)), place, moved };
  });

  server.handle(canEdit, async ({ agentId, path }, { paseo }) => {
    const { root } = await locate(agentId, path, paseo);
    return workspaces.use(root, ({ editor }) => editor.open(path).kind === "text");
  });

  server.handle(mergeSource, ({ base, mine, theirs }) => mergeDraft(base, mine, theirs));

  server.handle(saveSource, async ({ agentId, path, place, version, text }, { paseo }) => {
    const now = await locate(agentId, path, paseo);
    // The worktree was archived or restored while the file was open.
    if (now.place !== place) return { kind: "refused", reason: "changed" } as const;
    return workspaces.use(now.root, ({ editor }) => editor.save(path, version, text));
  });

  server.handle(readSettings, async (_, { paseo }) => {
    const signals = signalsFile().read() ?? {};
    const listed = (await paseo.agents.list()).entries.map(({ agent }) => agent.provider);
    return {
      ...currentSettings(),
      signals,
      providersInUse: [...new Set([...Object.keys(signals), ...listed])],
    };
  });

  server.handle(saveSettings, ({ revision, values }) => {
    if (revision !== currentSettings().revision) return null;
    const next = { revision: revision + 1, values };
    settingsFile().write(next);
    return next;
  });
}
