/** Git commits stand in for the edits of a turn whose log tells of none. */
import type { Commit, Edit } from "../../generated/engine.js";
import type { Git } from "../disk/git.js";
import { type ChangedFile, changedIn, readBlobs } from "../disk/git-objects.js";
import { engine } from "../engine/engine.js";
import { limits } from "../recorder/limits.js";
import type { Site } from "../recorder/site.js";
import type { Slices } from "../recorder/slices.js";
import { hashOf } from "../store/versions.js";
import { hasKey } from "./known.js";
import type { Spool } from "./spool.js";

/** Git's times are whole seconds. */
const SECOND = 1000;
const MAX_COMMITS = 50_000;

const textOf = (git: Git, ...args: string[]): string => git.run(args)?.toString().trim() ?? "";

/** The commits behind HEAD, oldest first. */
function listCommits(git: Git): Commit[] {
  if (!git.head()) return [];
  const reflog = engine().commitsIn(git.reflogSince(0));
  const madeHere = new Set(reflog.map(({ id }) => id));
  const format = "--format=%H\t%at\t%P\t%ae";
  const rows = textOf(git, "log", "--no-show-signature", `--max-count=${MAX_COMMITS}`, format, "HEAD", "--");
  const commits = (rows ? rows.split("\n") : []).map((row) => {
    const [id = "", seconds, parents = "", author = ""] = row.split("\t");
    return {
      id,
      at: Number(seconds) * SECOND,
      parents: parents.split(" "),
      author,
      madeHere: madeHere.has(id),
    };
  });
  return commits.reverse().sort((one, other) => one.at - other.at);
}

export class Commits {
  private listed: Commit[] | undefined;
  private tree: { commit: Commit; paths: Buffer } | undefined;

  constructor(
    private readonly site: Site,
    private readonly spool: Spool,
  ) {}

  private get commits(): Commit[] {
    this.listed ??= listCommits(this.site.git);
    return this.listed;
  }

  /** Whether the last commit before that time has the path. */
  held(path: string, at: number): boolean {
    const commit = this.commits.findLast((own) => own.at + SECOND <= at);
    if (!commit) return false;
    if (this.tree?.commit !== commit) {
      const paths = this.site.git.run(["ls-tree", "-r", "-z", "--name-only", commit.id]) ?? Buffer.alloc(0);
      this.tree = { commit, paths: Buffer.concat([Buffer.of(0), paths]) };
    }
    return this.tree.paths.includes(`\0${path}\0`);
  }

  /** Gives each turn that has no edits the commits made while it ran. */
  async fill(turns: number[], slices: Slices): Promise<void> {
    const empty = turns.filter((id) => !this.spool.hasEdits(id));
    if (!empty.length || !this.commits.length) return;
    const times = empty.map((id): [number, number] => {
      const { startedAt, endedAt } = this.spool.turn(id);
      return [startedAt, endedAt];
    });
    const places = engine().commitsOfTurns(
      times,
      this.commits,
      textOf(this.site.git, "config", "user.email"),
    );
    for (const [index, id] of empty.entries()) {
      const commits = (places[index] ?? []).flatMap((place) => this.commits[place] ?? []);
      this.addTo(
        id,
        commits.filter((commit) => !hasKey(this.site.store, commit.id)),
      );
      if (slices.isDue) await slices.pause();
    }
  }

  private addTo(id: number, commits: Commit[]): void {
    for (const commit of commits) {
      const since = this.commits.findLast(({ id }) => id === commit.parents[0])?.at ?? 0;
      for (const [file, blobs] of this.filesOf(commit)) {
        const edit = this.editOf(commit, since, file, blobs);
        if (edit) this.spool.addCall(id, `${commit.id} ${file.path}`, undefined, [edit]);
      }
    }
    if (!this.spool.hasEdits(id)) return;
    this.spool.updateTurn(id, {
      ...this.spool.turn(id),
      source: "git",
      commits: commits.map(({ id }) => id),
    });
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

  /** Nothing if the commit holds a known edit, made `since` its parent, that would then count twice. */
  private editOf(
    commit: Commit,
    since: number,
    file: ChangedFile,
    blobs: Map<string, Buffer>,
  ): Edit | undefined {
    const { db, versions } = this.site.store;
    const { path, modes } = file;
    const read = (hash: string): Uint8Array | undefined => this.spool.text(hash) ?? versions.read(hash);
    const until = commit.at + SECOND;
    const stored = `SELECT data FROM edits WHERE path = ? AND data ->> 'author' != 'outside' AND data ->> 'at' <= ?
      ORDER BY data ->> 'at' DESC, id DESC LIMIT 1`;
    const [latest] = [this.spool.latestEdit(path, until), db.record<Edit>(stored, path, until)]
      .filter((edit) => edit !== undefined)
      .sort((one, other) => other.at - one.at);
    if (latest && latest.at >= since) {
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
