import { engine } from "../engine/engine.js";
import type { Site } from "../recorder/site.js";
import { hashOf } from "../store/versions.js";
import type { Undoer } from "./undoer.js";

const MAX_BYTES = 1 << 20;

type Refused<Reason> = { kind: "refused"; reason: Reason };
type Unfit = "outside" | "missing" | "tooLarge" | "notText";
type Text = { kind: "text"; text: string; version: string };

/** `text` has LF line ends and no byte order mark. Saving puts the file's own back. */
export type Opened = Text | Refused<Unfit>;
export type Saved = Text | Refused<Unfit | "changed">;

const refused = <Reason extends string>(reason: Reason): Refused<Reason> => ({ kind: "refused", reason });

/** Reads and saves the workspace's small UTF-8 files for a text box. It never creates one. */
export class Editor {
  constructor(
    private readonly site: Site,
    private readonly undoer: Undoer,
  ) {}

  private read(name: string): (Text & { path: string; bytes: Buffer }) | Refused<Unfit> {
    const { disk, ignore } = this.site;
    const path = disk.reachedBy(name).at(-1) as string;
    if (engine().isOutside(path) || engine().isGitData(path) || ignore.isStore(path))
      return refused("outside");
    const stats = disk.stat(path);
    if (!stats?.isFile()) return refused("missing");
    if (stats.size > MAX_BYTES) return refused("tooLarge");
    const bytes = disk.read(path, stats.size);
    const text = engine().editableText(bytes);
    return text === undefined
      ? refused("notText")
      : { kind: "text", text, version: hashOf(bytes), path, bytes };
  }

  open(path: string): Opened {
    const file = this.read(path);
    return file.kind === "text" ? { kind: "text", text: file.text, version: file.version } : file;
  }

  /** Writes nothing unless the file still is the `version` that `open` gave. */
  async save(path: string, version: string, text: string): Promise<Saved> {
    const file = this.read(path);
    if (file.kind === "refused") return file;
    if (file.version !== version) return refused("changed");
    const bytes = engine().retype(file.bytes, text);
    if (bytes.length > MAX_BYTES) return refused("tooLarge");
    if (engine().editableText(bytes) === undefined) return refused("notText");
    const { verdict } = await this.undoer.save(file.path, version, bytes);
    if (verdict !== "done" && verdict !== "nothing") return refused("changed");
    return { kind: "text", text, version: hashOf(bytes) };
  }
}
