// A small tree that agents and a user change at random. Every line written is unique.
import {
  chmodSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";

const PATHS = ["a", "a", "a", "b", "b", "d/c", "d/c", "d/e/f", "d", ".env"];

export class World {
  lines = 0;
  /** Lines that only the user has ever written or moved. */
  usersLines = new Set();

  constructor(root, random) {
    Object.assign(this, { root, random });
    writeFileSync(join(root, ".gitignore"), ".env\n");
    for (const path of ["a", "b", "d/c", ".env"]) this.#put(path, this.#fresh(24, false).join(""));
  }

  pickPath() {
    return this.random.pick(PATHS);
  }

  #fresh(count, byUser) {
    const lines = Array.from({ length: count }, () => `line ${++this.lines}\n`);
    if (byUser) for (const line of lines) this.usersLines.add(line);
    return lines;
  }

  #stat(path) {
    const parent = dirname(path);
    if (parent !== "." && !this.#stat(parent)?.isDirectory()) return undefined;
    return lstatSync(join(this.root, path), { throwIfNoEntry: false });
  }

  linesOf(path) {
    return this.#stat(path)?.isFile() ? readFileSync(join(this.root, path), "latin1").split(/(?<=\n)/) : [];
  }

  #clear(path) {
    const parent = dirname(path);
    if (parent !== "." && !this.#stat(parent)?.isDirectory()) {
      this.#clear(parent);
      mkdirSync(join(this.root, parent));
    }
    rmSync(join(this.root, path), { recursive: true, force: true });
  }

  #put(path, content) {
    if (!this.#stat(path)?.isFile()) this.#clear(path);
    writeFileSync(join(this.root, path), content);
  }

  edit(path, byUser) {
    const { below } = this.random;
    const lines = this.linesOf(path);
    for (let hunks = 1 + below(2); hunks > 0; hunks--) {
      lines.splice(below(lines.length + 1), below(3), ...this.#fresh(below(3), byUser));
    }
    this.#put(path, lines.join(""));
  }

  /** Anything that a shell command or a person might do. */
  mutate(byUser) {
    const path = this.pickPath();
    const action = this.random.below(14);
    if (action === 0) return this.#clear(path);
    if (action === 1)
      return this.#stat(path)?.isFile() && chmodSync(join(this.root, path), this.random.pick([0o600, 0o755]));
    if (action === 2) return this.#put(path, `\0binary\n${this.#fresh(1, false)}`);
    if (action === 3) {
      this.#clear(path);
      return symlinkSync(`nowhere-${this.lines}`, join(this.root, path));
    }
    if (action > 5) return this.edit(path, byUser);
    const target = this.pickPath();
    if (!this.#stat(path)?.isFile() || target.startsWith(path) || path.startsWith(target)) return;
    for (const line of this.linesOf(path)) this.usersLines.delete(line);
    this.#clear(target);
    renameSync(join(this.root, path), join(this.root, target));
  }

  usersLinesOnDisk() {
    return [...new Set(PATHS)]
      .flatMap((path) => this.linesOf(path))
      .filter((line) => this.usersLines.has(line));
  }
}
