import { existsSync } from "node:fs";
import { sep } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import type { Hook, HookReply, HostEvent, LaneState } from "../../generated/engine.js";
import { engine } from "../engine/engine.js";
import { messageOf } from "../errors.js";
import { shellDenial } from "../history/guard.js";
import { versionNote } from "../history/version-note.js";
import { findRoot, isBroad } from "../root.js";
import { readSettings } from "../settings.js";
import { defaultHome } from "../store/location.js";
import type { Workspace } from "../workspace.js";
import { type Lane, type LaneName, Lanes } from "./lanes.js";
import type { AgentName } from "./names.js";
import { OpenWorkspaces } from "./open-workspaces.js";

/**
 * - `command`: a process for each event.
 * - `server`: the MCP server, which takes every event while it lives.
 * - `standby`: a process at each end of a turn, which acts only if the server does not.
 */
export type Role = "command" | "server" | "standby";

/** Both hooks of an event start at once, so the server needs a moment to show that it is there. */
const SERVER_GRACE_MS = 1000;

/** Claude Code announces the end of a background command before its log, which dates it, is written out. */
const LOG_DELAY_MS = 250;

const SERVER_DOWN =
  "Turnback's MCP server is not running, so this turn is recorded as a whole and its changes are marked uncertain. " +
  "Restart the agent, or run `turnback doctor`.";

/** Takes hook payloads to the recorder, and its answers back to the agent. */
export class HookHandler {
  readonly workspaces: OpenWorkspaces;
  /** The root of the session heard from last. */
  latestRoot: string | undefined;
  private readonly lanes: Lanes;
  private readonly sessions = new Map<string, LaneName>();

  constructor(
    private readonly role: Role,
    home = defaultHome(),
  ) {
    this.workspaces = new OpenWorkspaces(home, role === "server");
    this.lanes = new Lanes(home);
  }

  /** Gives what the hook prints. Never rejects. `at` is when the agent raised the event. */
  async handle(agent: AgentName, payload: Uint8Array, at = Date.now()): Promise<string> {
    try {
      const hook = engine().readHook(agent, payload);
      if (!hook || (this.role === "standby" && (await this.isServed(hook.event)))) return "";
      return engine().hookOutput(await this.record(hook, at), hook.name);
    } catch (error) {
      return failureOutput(error);
    }
  }

  private async isServed(event: HostEvent): Promise<boolean> {
    for (const deadline = Date.now() + SERVER_GRACE_MS; Date.now() < deadline; await sleep(5)) {
      if (this.lanes.isServed(event)) return true;
    }
    return false;
  }

  private async record(hook: Hook, at: number): Promise<Partial<HookReply>> {
    const { event } = hook;
    const previous = this.lanes.read(event);
    const { state, standIn } = engine().laneStep(event, previous ?? {}, this.role === "standby", Date.now());
    const { root } = this.enterLane(hook, previous, state);
    const workspace = await this.workspaces.at(root);
    if (event.action.kind === "turnStart" && event.action.automatic) await sleep(LOG_DELAY_MS);
    if (standIn) await workspace.record(standIn, at);
    const guarded = guard(workspace, hook);
    if (guarded.denial) return guarded;
    const recorded = await workspace.record(event, at);
    return {
      context: event.action.kind === "callEnd" ? versionNote(workspace, recorded) : recorded.note,
      warning: recorded.warning ?? guarded.warning ?? (this.role === "standby" ? SERVER_DOWN : undefined),
    };
  }

  private enterLane(hook: Hook, previous: Lane | undefined, state: LaneState): Lane {
    const { agent, session, subagent } = hook.event;
    const known = previous ?? this.lanes.read({ agent, session });
    const lane: Lane = {
      root: rootOf(hook, known?.root),
      ...(this.role === "server" && { server: process.pid }),
      ...state,
    };
    if (!isDeepStrictEqual(lane, previous)) this.lanes.write(hook.event, lane);
    if (!known) this.lanes.dropStale();
    if (!subagent) this.sessions.set(session, { agent, session });
    this.latestRoot = lane.root;
    return lane;
  }

  /** The server ends its sessions itself, since neither agent sends it SessionEnd. */
  async close(): Promise<void> {
    for (const name of this.role === "server" ? this.sessions.values() : []) {
      const lane = this.lanes.read(name);
      if (lane?.server !== process.pid) continue;
      await (await this.workspaces.at(lane.root)).record({ ...name, action: { kind: "sessionEnd" } });
      this.lanes.write(name, { root: lane.root, busy: false });
    }
    await this.workspaces.close();
  }
}

/** A guard that fails lets the command through, and the command is still recorded. */
function guard(workspace: Workspace, { event, command }: Hook): Partial<HookReply> {
  try {
    const applies = command && event.action.kind === "callStart" && readSettings(workspace.home).shellGuard;
    return applies ? { denial: shellDenial(workspace, command, event.cwd) } : {};
  } catch (error) {
    return { warning: `Turnback's shell guard did not run: ${messageOf(error)}` };
  }
}

/** A session leaves its `known` root only by being resumed outside it, never by a `cd`. */
function rootOf({ event, folder, launched }: Hook, known: string | undefined): string {
  // Another agent started from within Claude Code may inherit this variable.
  const project = event.agent === "claude-code" ? process.env.CLAUDE_PROJECT_DIR : undefined;
  if (!known || !existsSync(known)) return findRoot(project || folder || process.cwd());
  const start = launched ? project || folder : event.action.kind === "turnStart" && project;
  if (!start) return known;
  const root = findRoot(start);
  return `${root}${sep}`.startsWith(`${known}${sep}`) && !isBroad(known) ? known : root;
}

/** Made without the engine, which may be what failed. */
export function failureOutput(error: unknown): string {
  const systemMessage = `Turnback could not record this step: ${messageOf(error)}`;
  console.error(systemMessage);
  return JSON.stringify({ systemMessage });
}
