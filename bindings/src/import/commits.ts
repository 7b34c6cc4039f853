/** Git commits stand in for the edits of a turn whose log tells of none. */
import type { Edit } from "../../generated/engine.js";
import { type ChangedFile, changedIn, readBlobs } from "../disk/git-objects.js";
import { engine } from "../engine/engine.js";
import { limits } from "../recorder/limits.js";
import type { Site } from "../recorder/site.js";
import { hashOf } from "../store/versions.js";
import { hasKey } from "./known.js";
import type { Spool } from "./spool.js";

/** Git's times are whole seconds. */
const SECOND = 1000;

interface Commit {
  id: string;
  /** When it was authored, which a rebase leaves as it is. */
  at: number;
  parent: string;
}

export class Commits {
  /** Oldest first. */
  private readonly commits: Commit[];
  private readonly times = new Map<string, number>();
  private readonly taken = new Set<string>();

  /** Takes the commits behind HEAD that are no merges and were made here or by this user. */
  constructor(
    private readonly site: Site,
    private readonly spool: Spool,
  ) {
    const { git } = site;
    const print = (...args: string[]): string => (git.head() && git.run(args)?.toString().trim()) || "";
    const user = print("config", "user.email").toLowerCase();
    const madeHere = new Set(
      engine()
        .commitsIn(git.reflogSince(0))
        .map(({ id }) => id),
    );
    const rows = print(
      "log",
      "--no-show-signature",
      "--max-count=100000",
      "--format=%H\t%at\t%P\t%ae",
      "HEAD",
      "--",
    );
    this.commits = rows
      .split("\n")
      .reverse()
      .flatMap((row) => {
        const [id = "", seconds, parent = "", author = ""] = row.split("\t");
        const at = Number(seconds) * SECOND;
        this.times.set(id, at);
        const isOwn = !user || author.toLowerCase() === user || madeHere.has(id);
        return id && isOwn && !parent.includes(" ") ? [{ id, at, parent }] : [];
      });
  }

  /** Gives the turn the commits made while it ran, each of which goes to one turn only. */
  fill(id: number): void {
    if (!this.commits.length || this.spool.hasEdits(id)) return;
    const turn = this.spool.turn(id);
    const commits: string[] = [];
    for (const commit of this.commits.filter(
      ({ at }) => at + SECOND > turn.startedAt && at <= turn.endedAt,
    )) {
      if (this.taken.has(commit.id) || hasKey(this.site.store, commit.id)) continue;
      this.taken.add(commit.id);
      commits.push(commit.id);
      for (const [file, blobs] of this.filesOf(commit)) {
        const edit = this.editOf(commit, file, blobs);
        if (edit) this.spool.addCall(id, `${commit.id} ${file.path}`, undefined, [edit]);
      }
    }
    if (this.spool.hasEdits(id)) this.spool.updateTurn(id, { ...turn, source: "git", commits });
  }

  /** With their blobs, read a few megabytes at a time. */
  private *filesOf(commit: Commit): Generator<[ChangedFile, Map<string, Buffer>]> {
    const { git } = this.site;
    const files = changedIn(git, commit.id);
    const input = `${files.flatMap(({ blobs }) => blobs).join("\n")}\n`;
    const rows = git.run(["cat-file", "--batch-check"], input)?.toString().split("\n") ?? [];
    const { maxFileBytes } = limits();
    let batch: ChangedFile[] = [];
    let wanted: string[] = [];
    let bytes = 0;
    for (const [index, file] of files.entries()) {
      batch.push(file);
      for (const [blob = "", type, size] of rows
        .slice(index * 2, index * 2 + 2)
        .map((row) => row.split(" "))) {
        if (type !== "blob" || Number(size) > maxFileBytes) continue;
        wanted.push(blob);
        bytes += Number(size);
      }
      if (bytes < maxFileBytes / 4 && index < files.length - 1) continue;
      const blobs = readBlobs(git, wanted);
      for (const own of batch) yield [own, blobs];
      [batch, wanted, bytes] = [[], [], 0];
    }
  }

  /** Nothing if the commit only saves what a known edit wrote, or holds that among other changes. */
  private editOf(commit: Commit, file: ChangedFile, blobs: Map<string, Buffer>): Edit | undefined {
    const { db, versions } = this.site.store;
    const { path, modes } = file;
    const read = (hash: string): Uint8Array | undefined => this.spool.text(hash) ?? versions.read(hash);
    const until = commit.at + SECOND;
    const stored = `SELECT data FROM edits WHERE path = ? AND data ->> 'author' != 'outside' AND data ->> 'at' <= ?
      ORDER BY data ->> 'at' DESC, id DESC LIMIT 1`;
    const [latest] = [this.spool.latestEdit(path, until), db.record<Edit>(stored, path, until)]
      .filter((edit) => edit !== undefined)
      .sort((one, other) => other.at - one.at);
    if (latest && latest.at >= (this.times.get(commit.parent) ?? 0)) {
      const written = latest.after.kind === "file" ? read(latest.after.hash) : undefined;
      if (!engine().holdsEdit(latest, blobs.get(file.blobs[0]), written)) return undefined;
    }
    const offer = (bytes: Uint8Array): string => {
      const hash = hashOf(bytes);
      this.spool.addText(hash, bytes);
      return hash;
    };
    const [before, after] = file.blobs.map((blob) => blobs.get(blob)).map((bytes) => bytes && offer(bytes));
    return engine().commitEdit({ path, modes, before, after }, commit.at, { read, offer });
  }
}
