import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import type { HostEvent, LaneState } from "../../generated/engine.js";
import { writeAtomically } from "../disk/write-atomically.js";
import { isAlive } from "../processes.js";

const KEPT_MS = 30 * 24 * 3_600_000;

/** What the processes that serve one agent, or one of its subagents, need to know of each other. */
export interface Lane extends LaneState {
  /** Where the session began. Payloads only tell where the agent is now. */
  root: string;
  /** The process id of the MCP server that took the last event, if one did. */
  server?: number;
}

export type LaneName = Pick<HostEvent, "agent" | "session" | "subagent">;

/** One small file a lane, outside the stores because it is what leads to the store. */
export class Lanes {
  private readonly folder: string;

  constructor(home: string) {
    this.folder = join(home, "sessions");
  }

  private fileOf({ agent, session, subagent }: LaneName): string {
    const digest = createHash("sha256").update(`${session}\0${subagent ?? ""}`);
    return join(this.folder, `${agent}-${digest.digest("hex").slice(0, 32)}.json`);
  }

  read(name: LaneName): Lane | undefined {
    try {
      return JSON.parse(readFileSync(this.fileOf(name), "utf8"));
    } catch {
      return undefined;
    }
  }

  write(name: LaneName, lane: Lane): void {
    mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    writeAtomically(this.fileOf(name), JSON.stringify(lane), { mode: 0o600, fsync: false });
  }

  /** Whether a running MCP server is taking the lane's events. */
  isServed(name: LaneName): boolean {
    const server = this.read(name)?.server;
    return !!server && isAlive(server);
  }

  dropStale(): void {
    for (const name of readdirSync(this.folder)) {
      const file = join(this.folder, name);
      const stats = statSync(file, { throwIfNoEntry: false });
      if (stats && stats.mtimeMs < Date.now() - KEPT_MS) rmSync(file, { force: true });
    }
  }
}
