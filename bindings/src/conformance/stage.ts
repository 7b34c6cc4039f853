import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import type { Outcome, ReviewService, Target, TurnSummary, UndoOptions } from "../protocol.js";
import { snapshot } from "./snapshot.js";

/** A file tool about to write one absolute path, or a shell command. The suite does the writing itself. */
export type CallUnderTest = { kind: "write"; path: string } | { kind: "shell" };

/** Passes each step to Turnback in the way that the host does when its agent takes it. */
export interface HostUnderTest {
  /** Resolves to whatever the host adds to the prompt. */
  beginTurn(session: string, prompt: string): Promise<string | undefined>;
  /** Resolves to the function that ends the call, given how long the tool ran. It may never be called. */
  beginCall(session: string, call: CallUnderTest): Promise<(duration?: number) => Promise<unknown>>;
  endTurn(session: string): Promise<unknown>;
  review: ReviewService;
  close(): Promise<void>;
}

/** Starts the host on a workspace, with its store under `home`. It is called again for a restart. */
export type StartHost = (root: string, home: string) => HostUnderTest | Promise<HostUnderTest>;

export type Plays = Record<string, (stage: Stage) => Promise<void>>;

export interface Agent {
  write(path: string, content: string | Uint8Array): Promise<void>;
  shell(command: () => unknown): Promise<void>;
}

/** Lines "line 1" to "line 40", with some replaced. */
export function text(changes: Record<number, string> = {}, label = "line"): string {
  return Array.from({ length: 40 }, (_, index) => `${changes[index + 1] ?? `${label} ${index + 1}`}\n`).join(
    "",
  );
}

/** A scratch workspace with a host on it, and the user's hands. */
export class Stage {
  readonly folder = realpathSync.native(mkdtempSync(join(tmpdir(), "turnback-")));
  readonly root = join(this.folder, "project");
  private running: HostUnderTest | undefined;

  constructor(private readonly start: StartHost) {
    mkdirSync(this.root);
  }

  async host(): Promise<HostUnderTest> {
    this.running ??= await this.start(this.root, join(this.folder, "home"));
    return this.running;
  }

  async quit(): Promise<void> {
    await this.running?.close();
    this.running = undefined;
  }

  async strike(): Promise<void> {
    await this.quit();
    // Windows lets go of a closed file or watch a moment later.
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 5 });
  }

  at(path: string): string {
    return resolve(this.root, path);
  }

  write(files: Record<string, string | Uint8Array>): void {
    for (const [path, content] of Object.entries(files)) {
      mkdirSync(dirname(this.at(path)), { recursive: true });
      writeFileSync(this.at(path), content);
    }
  }

  remove(path: string): void {
    rmSync(this.at(path), { recursive: true, force: true });
  }

  /** Asserts each file's text; `undefined` means absent. */
  holds(files: Record<string, string | undefined>): void {
    const read = (path: string) =>
      existsSync(this.at(path)) ? readFileSync(this.at(path), "utf8") : undefined;
    assert.deepEqual(Object.fromEntries(Object.keys(files).map((path) => [path, read(path)])), files);
  }

  snapshot(path = "."): Record<string, string> {
    return snapshot(this.at(path));
  }

  git(command: string, folder = "."): void {
    const settings = [
      "user.name=Test",
      "user.email=test@example.com",
      "protocol.file.allow=always",
      "commit.gpgsign=false",
      "core.autocrlf=false",
      "maintenance.auto=false",
    ];
    const args = [...settings.flatMap((setting) => ["-c", setting]), ...command.split(" ")];
    execFileSync("git", args, { cwd: this.at(folder), stdio: "pipe" });
  }

  commitAll(folder = "."): void {
    for (const command of ["init -q -b main", "add -A", "commit -q -m commit"]) this.git(command, folder);
  }

  /** Plays one whole turn, and resolves to what the agent was told at its prompt. */
  async turn(play: (agent: Agent) => Promise<unknown>, session = "one"): Promise<string | undefined> {
    const host = await this.host();
    const during = async (call: CallUnderTest, action: () => unknown): Promise<void> => {
      const end = await host.beginCall(session, call);
      await action();
      await end();
    };
    const note = await host.beginTurn(session, "a prompt");
    await play({
      write: (path, content) =>
        during({ kind: "write", path: this.at(path) }, () => this.write({ [path]: content })),
      shell: (command) => during({ kind: "shell" }, command),
    });
    await host.endTurn(session);
    return note;
  }

  async summary(turn: number): Promise<TurnSummary> {
    const [summary] = await (await this.host()).review.log({ turn });
    assert.ok(summary, `turn ${turn} is in the log`);
    return summary;
  }

  /** Asserts the turn's files, each as "kind path", with "?" if uncertain and its status unless pending. */
  async lists(turn: number, expected: string[]): Promise<void> {
    const listed = (await this.summary(turn)).files.map(
      ({ kind, path, uncertain, status }) =>
        `${kind} ${path}${uncertain ? "?" : ""}${status === "pending" ? "" : ` ${status}`}`,
    );
    assert.deepEqual(listed.sort(), expected.toSorted());
  }

  /** Asks for an undo of a turn, unless `request` has another scope, and asserts that it is done. */
  async undo(turn: number, request: Partial<Target> & UndoOptions = {}): Promise<Outcome> {
    return assertDone(await (await this.host()).review.undo({ scope: { kind: "turn", turn }, ...request }));
  }

  restore(turn: number, options: UndoOptions = {}): Promise<Outcome> {
    return this.undo(turn, { scope: { kind: "since", turn }, ...options });
  }

  async redo(request: Parameters<ReviewService["redo"]>[0] = {}): Promise<Outcome> {
    return assertDone(await (await this.host()).review.redo(request));
  }

  async keep(turn: number, target: Partial<Target> = {}): Promise<void> {
    const { verdict } = await (await this.host()).review.keep({ scope: { kind: "turn", turn }, ...target });
    assert.equal(verdict, "done");
  }

  /** Asserts that the undo is refused for these obstacles, each as "reason path", and writes nothing. */
  async refuses(
    turn: number,
    obstacles: string[],
    request: Partial<Target> & UndoOptions = {},
  ): Promise<Outcome> {
    const before = this.snapshot();
    const outcome = await (await this.host()).review.undo({ scope: { kind: "turn", turn }, ...request });
    assert.deepEqual(
      [outcome.verdict, ...outcome.obstacles.map(({ reason, path }) => `${reason} ${path}`)],
      ["refused", ...obstacles],
    );
    assert.deepEqual(this.snapshot(), before);
    return outcome;
  }
}

function assertDone(outcome: Outcome): Outcome {
  assert.equal(outcome.verdict, "done", `${outcome.verdict}: ${JSON.stringify(outcome.obstacles)}`);
  return outcome;
}
