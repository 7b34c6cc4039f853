/** A finished turn, gathered from Paseo and put in the history. */
import { randomUUID } from "node:crypto";
import type { Paseo, TurnEnded } from "@getpaseo/plugin/server";
import { type Evidence, findRoot, hasChanges } from "turnback/host";
import type { CardData } from "../shared/contracts.js";
import type { CallStarts } from "./call-starts.js";
import { CODEX_PATCH, callsIn } from "./calls.js";
import { findCodexLog } from "./codex-log.js";
import { agentFile, evidenceFor, signalsFile } from "./data.js";
import { readTurn } from "./timeline.js";
import type { Workspaces } from "./workspaces.js";

/** What was heard of a turn while it was under way. */
export interface Heard {
  heardAt: number;
  evidence?: Evidence;
  /** When the user answered each prompt. */
  permissions: number[];
  callStarts: CallStarts;
}

/** Gives nothing for a turn that needs no card. */
export async function recordTurn(
  workspaces: Workspaces,
  { agent, turnId, outcome, nativeDiff }: TurnEnded,
  heard: Heard | undefined,
  heardEnd: number,
  paseo: Paseo,
): Promise<CardData | undefined> {
  const handle = paseo.agents.ref(agent.id);
  const known = agentFile(agent.id).read();
  const bounds = { turnId, cursor: known?.cursor, heardStart: heard?.heardAt, heardEnd };
  const [{ rows, incomplete, cursor }, current] = await Promise.all([
    readTurn(handle.timeline, bounds),
    handle.refresh().catch(() => null),
  ]);
  const alias = current?.agent.persistence?.sessionId;
  const calls = callsIn(rows, heardEnd, heard);
  const hasPatches = calls.some(({ tool }) => tool === CODEX_PATCH);
  const interrupted = outcome.kind !== "completed";
  const report = {
    agent: agent.provider,
    session: agent.id,
    key: randomUUID(),
    label: turnId ?? undefined,
    alias,
    cwd: agent.cwd,
    prompt: rows.find(({ item }) => item.type === "user_message")?.item.text,
    startedAt: rows[0]?.at ?? heard?.heardAt ?? heardEnd,
    endedAt: Math.max(interrupted ? heardEnd : (rows.at(-1)?.at ?? heardEnd), calls.at(-1)?.endedAt ?? 0),
    interrupted,
    calls,
    incomplete,
    turnDiff: nativeDiff === null ? "" : nativeDiff,
    evidence: heard?.evidence ?? evidenceFor(agent.provider),
    codexLog: alias && hasPatches ? await findCodexLog(paseo, agent.provider, alias) : undefined,
  };

  const root = findRoot(agent.cwd);
  const [turn] = await workspaces.use(root, async (workspace) => {
    const { turn, warning } = await workspace.reportTurn(report);
    if (warning) console.error(warning);
    return workspace.review.log({ turn });
  });
  if (!turn) return undefined;
  const sessions = [...new Set([...(known?.sessions ?? []), turn.session])];
  agentFile(agent.id).write({ root, sessions, cursor });
  const signal = { seen: nativeDiff !== undefined, at: heardEnd };
  signalsFile().write({ ...signalsFile().read(), [agent.provider]: signal });
  return hasChanges(turn) ? { turn: turn.turn } : undefined;
}
