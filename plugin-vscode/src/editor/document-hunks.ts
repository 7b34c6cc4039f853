import { LRUCache } from "lru-cache";
import type { HunkPlace, Layer, PlacedHunk } from "turnback/host";
import type { Change, State, Target } from "turnback/protocol";
import { Disposable, EventEmitter, Position, type TextDocument, window, workspace } from "vscode";
import type { ProjectFile } from "../project.js";
import type { Projects } from "../projects.js";
import { setting } from "../settings.js";
import { contentOf, type Version, versionAt } from "./versions.js";

const CACHED_CHARACTERS = 32 << 20;

export interface HunkOfChange {
  change: Change;
  /** Counted from 1. */
  hunk: number;
}

export type Hunk = PlacedHunk & HunkOfChange;

/** A document's pending hunks, where they are in its text. */
export interface DocumentHunks extends ProjectFile {
  /** Set if the document is one side of a change, and not the file. */
  side?: "before" | "after";
  changes: Change[];
  hunks: Hunk[];
  reverted: HunkOfChange[];
  baseline: string;
}

/** A new file is one piece, so undoing its only hunk asks as deleting a file does. */
export function targetOf({ change, hunk }: HunkOfChange): Target {
  const scope = { kind: "change", id: change.id } as const;
  return { scope, view: change.view, hunk: change.kind === "created" ? undefined : hunk };
}

export const hasText = ({ content, after }: Change): boolean => content === "text" && after.kind === "file";

export const isTooLarge = (document: TextDocument): boolean =>
  document.offsetAt(new Position(document.lineCount, 0)) > setting("maxFileSize");

/** Keeps the hunks of each document in place, as its text and the history change. */
export class HunkTracker {
  private readonly changed = new EventEmitter<TextDocument>();
  /** The document's hunks may differ now. */
  readonly onDidChange = this.changed.event;
  private readonly known = new WeakMap<
    TextDocument,
    { key: string; placed: Promise<DocumentHunks | undefined> }
  >();
  private readonly texts = new LRUCache<string, string>({
    maxSize: CACHED_CHARACTERS,
    sizeCalculation: (text) => text.length + 1,
  });
  private readonly refreshing = new Set<TextDocument>();
  private readonly subscriptions: Disposable;
  private epoch = 0;

  constructor(private readonly projects: Projects) {
    const refreshVisible = (): void => {
      for (const { document } of window.visibleTextEditors) void this.refresh(document);
    };
    const outdateAll = (): void => {
      this.epoch++;
      refreshVisible();
    };
    this.subscriptions = Disposable.from(
      projects.onDidChange(outdateAll),
      workspace.onDidChangeConfiguration((event) => event.affectsConfiguration("turnback") && outdateAll()),
      window.onDidChangeVisibleTextEditors(refreshVisible),
      workspace.onDidChangeTextDocument(({ document }) => {
        if (window.visibleTextEditors.some((editor) => editor.document === document))
          void this.refresh(document);
      }),
    );
  }

  /** One at a time: a burst of keys costs one more placing, not one each. */
  private async refresh(document: TextDocument): Promise<void> {
    if (this.refreshing.has(document)) return;
    this.refreshing.add(document);
    await this.of(document);
    this.refreshing.delete(document);
    this.changed.fire(document);
  }

  /** The hunks in the text that the document has when this resolves. Nothing if it has no pending change. */
  async of(document: TextDocument): Promise<DocumentHunks | undefined> {
    const keyOf = (): string => `${this.epoch} ${document.version} ${document.encoding}`;
    for (;;) {
      const key = keyOf();
      let entry = this.known.get(document);
      if (entry?.key !== key) {
        // A version that cannot be read leaves the document unmarked. The tree says why.
        entry = { key, placed: this.build(document).catch(() => undefined) };
        this.known.set(document, entry);
      }
      const placed = await entry.placed;
      if (key === keyOf()) return placed;
    }
  }

  private async build(document: TextDocument): Promise<DocumentHunks | undefined> {
    const version = await versionAt(this.projects, document.uri);
    const file = version ?? (await this.projects.fileAt(document.uri));
    if (!file) return undefined;
    const changes = version ? await this.changesShownBy(version) : file.project.pendingIn(file.path);
    return changes.length ? this.place(file, changes, document, version?.of?.side) : undefined;
  }

  private async changesShownBy({ project, state, of }: ProjectFile & Version): Promise<Change[]> {
    if (!of) return [];
    const { changes } = await project.service.changes({ scope: { kind: "change", id: of.change } });
    // Its edits may have been decided one by one since, and then it is no longer the change on screen.
    const isSame = changes.length === 1 && hashOf(changes[0]?.[of.side]) === hashOf(state);
    return isSame ? changes.filter(({ status }) => status === "pending" || status === "mixed") : [];
  }

  /** Places the pending hunks of any changes to a file on its document. */
  async place(
    file: ProjectFile,
    changes: Change[],
    document: TextDocument,
    side?: DocumentHunks["side"],
  ): Promise<DocumentHunks> {
    const shown = isTooLarge(document) ? [] : changes.filter(hasText);
    const encoding = side ? undefined : document.encoding;
    const layerOf = async ({ before, after, hunks }: Change): Promise<Layer> => {
      const [old, next] = await Promise.all([
        this.textOf(file, before, encoding),
        this.textOf(file, after, encoding),
      ]);
      if (side !== "before") return { before: old, after: next, hunks };
      return {
        before: next,
        after: old,
        hunks: hunks.map((it) => ({ ...it, before: it.after, after: it.before })),
      };
    };
    const layers = await Promise.all(shown.map(layerOf));
    const text = document.getText();
    const overlay = layers.length
      ? await file.project.backend.overlayOf(layers, text)
      : { hunks: [], reverted: [], baseline: text };
    const withChange = <Place extends HunkPlace>(place: Place) => ({
      ...place,
      change: shown[place.layer] as Change,
    });
    const [hunks, reverted] = [overlay.hunks.map(withChange), overlay.reverted.map(withChange)];
    return {
      project: file.project,
      path: file.path,
      side,
      changes,
      hunks,
      reverted,
      baseline: overlay.baseline,
    };
  }

  /** With an encoding, as the editor would read these bytes, or lines that it misreads would look typed. */
  private async textOf(file: ProjectFile, state: State, encoding: string | undefined): Promise<string> {
    const key = `${hashOf(state)} ${encoding}`;
    let text = this.texts.get(key);
    if (text === undefined) {
      text = await contentOf(file, state, encoding ? "base64" : "text");
      if (encoding) text = await workspace.decode(Buffer.from(text, "base64"), { encoding });
      this.texts.set(key, text);
    }
    return text;
  }

  dispose(): void {
    this.subscriptions.dispose();
  }
}

const hashOf = (state: State | undefined): string => (state?.kind === "file" ? state.hash : "");
