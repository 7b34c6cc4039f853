/**
 * Ends every turn that this DSH began, however it stops. Each open turn has a file whose time is kept fresh,
 * so that after a kill the next DSH can tell which turns died, and when.
 */
import { randomUUID } from "node:crypto";
import { existsSync, utimes } from "node:fs";
import { mkdir, readdir, readFile, rm, stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { HostEvent } from "turnback/host";
import type { Places } from "./places.js";
import { quietly, warn } from "./quietly.js";

const BEAT_MS = 250;
/** By then a process of that number is another one. */
const SILENCE_MS = 60_000;

/** A turn as one workspace knows it. */
export interface OpenTurn extends Pick<HostEvent, "agent" | "session" | "turn"> {
  root: string;
}

function isOtherProcess(pid: number): boolean {
  try {
    return pid !== process.pid && process.kill(pid, 0);
  } catch {
    return false;
  }
}

export class OpenTurns {
  private readonly folder: string;
  private readonly files = new Map<OpenTurn, string>();
  private timer: NodeJS.Timeout | undefined;
  /** Resolves once the turns that an earlier DSH left open have been ended. */
  readonly recovered: Promise<unknown>;

  constructor(private readonly places: Places) {
    this.folder = join(places.home, "dsh-open-turns");
    this.recovered = quietly(async () => {
      for (const name of existsSync(this.folder) ? await readdir(this.folder) : [])
        await quietly(() => this.recover(name));
    });
  }

  private async recover(name: string): Promise<void> {
    const file = join(this.folder, name);
    const { mtimeMs } = await stat(file);
    if (isOtherProcess(Number.parseInt(name, 10)) && Date.now() - mtimeMs < SILENCE_MS) return;
    const text = await readFile(file, "utf8");
    await rm(file);
    await this.recordEnd(JSON.parse(text), true, mtimeMs + BEAT_MS);
  }

  async add(turn: OpenTurn): Promise<void> {
    const file = join(this.folder, `${process.pid}-${randomUUID()}.json`);
    this.files.set(turn, file);
    this.timer ??= setInterval(() => this.beat(), BEAT_MS).unref();
    await mkdir(this.folder, { recursive: true, mode: 0o700 });
    await writeFile(file, JSON.stringify(turn));
  }

  private beat(): void {
    const now = new Date();
    for (const file of this.files.values()) utimes(file, now, now, () => {});
    if (this.files.size > 0) return;
    clearInterval(this.timer);
    this.timer = undefined;
  }

  async end(turn: OpenTurn, interrupted: boolean, at: number): Promise<void> {
    const file = this.files.get(turn);
    if (file === undefined) return;
    this.files.delete(turn);
    await this.recordEnd(turn, interrupted, at);
    await rm(file, { force: true });
  }

  /** DSH is quitting. */
  endAll(): Promise<unknown> {
    return Promise.all([...this.files.keys()].map((turn) => quietly(() => this.end(turn, true, Date.now()))));
  }

  private async recordEnd({ root, ...event }: OpenTurn, interrupted: boolean, at: number): Promise<void> {
    const workspace = await this.places.workspaces.at(root);
    const { warning } = await workspace.record({ ...event, action: { kind: "turnEnd", interrupted } }, at);
    if (warning) warn(warning);
  }
}
