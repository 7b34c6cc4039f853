// One seeded sequence of agent work, hand edits, reviews and faults, with the laws checked at each step.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { snapshot } from "turnback/conformance";
import { failingFs } from "../support/failing-fs.mjs";
import { seeded } from "../support/random.mjs";
import { sdkHost } from "../support/sdk-host.mjs";
import { databaseOf } from "../support/store.mjs";
import { World } from "./world.mjs";

const STEPS = 16;
const SCRATCH = existsSync("/dev/shm") ? "/dev/shm" : tmpdir();

const withoutFolders = (tree) =>
  Object.fromEntries(Object.entries(tree).filter(([, entry]) => !entry.startsWith("folder")));

function describe(state) {
  if (state.kind === "file") return `file ${state.mode.toString(8)} ${state.hash}`;
  return state.kind === "link" ? `link ${state.target}` : undefined;
}

class Sequence {
  faults = failingFs();
  /** Each session's calls that have begun and not ended. A session is here while its turn runs. */
  open = new Map();
  /** A call once left open may claim any later hand edit, so those are no longer sure to be the user's. */
  hasLostCall = false;

  constructor(seed, folder, tally) {
    [this.root, this.home] = [join(folder, "project"), join(folder, "home")];
    mkdirSync(this.root);
    this.random = seeded(seed);
    this.world = new World(this.root, this.random);
    // Watchers work on the real file system only, so those sequences have no file faults.
    this.options = seed % 4 === 0 ? { resident: true } : { fs: this.faults.fs };
    this.host = sdkHost(this.root, this.home, this.options);
    this.count = (what) => tally.set(what, (tally.get(what) ?? 0) + 1);
  }

  chance = (oneIn) => this.random.below(oneIn) === 0;

  async restart() {
    await this.host.close();
    this.faults.arm(undefined, 0);
    this.host = sdkHost(this.root, this.home, this.options);
  }

  async step() {
    const roll = this.random.below(20);
    if (roll < 9) return this.agentStep(this.random.pick(["one", "one", "two"]));
    if (roll < 12)
      return this.world.mutate(!this.hasLostCall && ![...this.open.values()].some((calls) => calls.length));
    if (roll === 12) return this.restart();
    const target = await this.pickTarget();
    if (!target) return;
    if (roll === 13) return this.unchanging(() => this.host.review.keep(target));
    const options = {
      partial: this.chance(3),
      uncertain: this.chance(2),
      force: this.chance(4),
      dryRun: this.chance(10),
    };
    if (roll < 18) return this.undo({ ...target, ...options });
    const only = this.chance(3) ? { turn: target.scope.turn, path: target.path } : {};
    return this.write("redo", () => this.host.review.redo({ ...only, ...options }));
  }

  async unchanging(action) {
    const before = snapshot(this.root);
    const result = await action();
    assert.deepEqual(snapshot(this.root), before, "recording and keeping write no file");
    return result;
  }

  async agentStep(session) {
    const { host, world } = this;
    if (!this.open.has(session) || this.chance(4)) {
      this.hasLostCall ||= this.open.get(session)?.length > 0;
      if (this.open.has(session) && !this.chance(4)) await host.endTurn(session);
      await this.unchanging(() => host.beginTurn(session, "a prompt"));
      this.open.set(session, []);
    }
    const calls = this.open.get(session);
    if (calls.length && this.chance(2)) return calls.pop()(host);
    const path = world.pickPath();
    const isShell = this.chance(2) || path === "d";
    const call = {
      key: `call-${++world.lines}`,
      tool: "tool",
      ...(isShell ? { reach: "anywhere" } : { reach: "named", paths: [path] }),
    };
    const send = (kind) => (to) => to.workspace.record({ agent: "test", session, action: { kind, call } });
    assert.equal((await send("callStart")(host)).warning, undefined);
    if (isShell) for (let changes = 1 + this.random.below(3); changes > 0; changes--) world.mutate(false);
    else world.edit(path, false);
    if (this.chance(8)) calls.push(send("callEnd"));
    else assert.equal((await send("callEnd")(host)).warning, undefined);
  }

  async pickTarget() {
    const turn = this.random.pick(await this.host.review.log({}));
    if (!turn) return undefined;
    const scope = { kind: "turn", turn: turn.turn };
    const change = this.random.pick((await this.host.review.changes({ scope })).changes);
    const level = this.random.below(change ? 8 : 4);
    if (level < 2) return { scope };
    if (level < 4) return { scope: level === 2 ? { ...scope, kind: "since" } : { kind: "pending" } };
    const byName = change.author === "outside" || turn.outside.length > 0;
    if (level === 4) return { scope, path: change.path, byName };
    if (level === 5) return { scope: { kind: "edit", edit: this.random.pick(change.edits) }, byName };
    const hunk = change.hunks.length ? 1 + this.random.below(change.hunks.length) : undefined;
    return { scope: { kind: "change", id: change.id }, hunk, view: change.view, byName };
  }

  async undo(request) {
    const before = snapshot(this.root);
    const usersLines = this.world.usersLinesOnDisk();
    if (!(await this.write("undo", () => this.host.review.undo(request)))) return;
    // A line that is forced away or undone by name may come back, and go again, through other turns.
    if (request.force || request.byName) this.world.usersLines.clear();
    else {
      const left = new Set(this.world.usersLinesOnDisk());
      assert.deepEqual(
        usersLines.filter((line) => !left.has(line)),
        [],
        "the user's lines survive",
      );
    }
    if (!this.chance(3)) return;
    assert.equal((await this.host.review.redo({})).verdict, "done", "an undo can be redone");
    assert.deepEqual(snapshot(this.root), before, "undo then redo changes nothing");
    this.count("round trips");
  }

  /** Runs an undo or redo, perhaps with a fault. Returns whether it was carried out. */
  async write(name, action) {
    const before = snapshot(this.root);
    const fault = this.chance(4) && this.random.pick(["crash", "full disk", "full store"]);
    const db = databaseOf(this.host.workspace);
    if (fault === "full store") db.exec(`PRAGMA max_page_count = ${db.value("PRAGMA page_count")}`);
    else if (fault) this.faults.arm(fault, 1 + this.random.below(6));
    const outcome = await action().catch((error) => {
      if (!fault || !/ENOSPC|is full/.test(error.message)) throw error;
    });
    db.exec("PRAGMA max_page_count = 1000000");
    this.faults.arm(undefined, 0);
    if (!outcome && fault === "crash") {
      await this.restart();
      await this.host.workspace.catchUp();
    }
    const after = snapshot(this.root);
    this.count(`${name} ${outcome ? (outcome.dryRun ? "previewed" : outcome.verdict) : `hit by a ${fault}`}`);
    if (outcome?.verdict !== "done" || outcome.dryRun) {
      assert.deepEqual(after, before, "a refusal, a preview and a failure write nothing");
      return false;
    }
    const expected = {
      ...before,
      ...Object.fromEntries(outcome.files.map((file) => [file.path, describe(file.after) ?? "folder"])),
    };
    assert.deepEqual(withoutFolders(after), withoutFolders(expected), "exactly the files named are written");
    for (const [path, entry] of Object.entries(withoutFolders(before))) {
      if (after[path] !== entry) await this.assertRecoverable(path, entry);
    }
    return true;
  }

  async assertRecoverable(path, entry) {
    const version = (await this.host.review.history({ path })).find(
      ({ before }) => describe(before) === entry,
    );
    assert.ok(version, `what ${path} held is in its history`);
    if (version.before.kind !== "file") return;
    const bytes = await this.host.review.content({ pair: version, side: "before", as: "base64" });
    assert.equal(createHash("sha256").update(bytes, "base64").digest("hex"), version.before.hash);
  }
}

/** Throws if a law is broken. `tally` counts what happened. */
export async function runSequence(seed, tally) {
  const folder = mkdtempSync(join(SCRATCH, "turnback-simulation-"));
  const sequence = new Sequence(seed, folder, tally);
  try {
    await sequence.host.workspace.capture();
    for (let step = 0; step < STEPS; step++) await sequence.step();
    assert.deepEqual(sequence.host.workspace.check().problems, []);
  } finally {
    await sequence.host.close();
    rmSync(folder, { recursive: true, force: true });
  }
}
