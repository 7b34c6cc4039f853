/** The file that is open in the source editor. A draft is dropped only when the user says so. */
import type { PluginClientContext } from "@getpaseo/plugin/client";
import { createCell, messageOf } from "turnback/view";
import { mergeSource, openSource, type SourceFile, saveSource } from "../shared/contracts.js";
import { warnBeforeUnload } from "./web.js";

interface Version {
  text: string;
  version: string;
}

export interface Draft {
  path: string;
  place?: string;
  moved?: boolean;
  /** The file as it was read or last saved. */
  base?: Version;
  text: string;
  /** What is on disk now, if that has changed under unsaved typing. */
  newer?: Version;
  /** The text of a save that got no answer. It may have been written all the same. */
  unanswered?: string;
  /** Places where a merge left markers. */
  conflicts?: number;
  busy: boolean;
  refusal?: Extract<SourceFile, { kind: "refused" }>["reason"];
  error?: string;
  /** What the user asked for, which waits for their leave to drop the draft. */
  leaving?(): void;
}

export const isUnsaved = (draft: Draft | undefined): boolean =>
  !!draft?.base && draft.text !== draft.base.text;

/** What becomes of a draft when the disk is found to hold `file`. */
function against(draft: Draft, file: SourceFile): Partial<Draft> {
  if (file.kind === "refused") return { refusal: file.reason, newer: undefined };
  const agreed = { base: file, newer: undefined, refusal: undefined, unanswered: undefined };
  if (file.text === draft.text || file.text === draft.unanswered) return { ...agreed, error: undefined };
  if (!isUnsaved(draft)) return { ...agreed, text: file.text };
  return file.version === draft.base?.version ? agreed : { newer: file };
}

export function createDrafts(client: PluginClientContext, agentId: string) {
  const current = createCell<Draft | undefined>(undefined);
  let stopWarning: (() => void) | undefined;
  let queue = Promise.resolve();

  function set(draft: Draft | undefined): void {
    stopWarning?.();
    stopWarning = isUnsaved(draft) ? warnBeforeUnload() : undefined;
    current.set(draft);
  }

  function update(change: Partial<Draft>): void {
    const draft = current.get();
    if (draft) set({ ...draft, ...change });
  }

  /** Requests go one at a time. Each reads and changes the draft as it is by then, if it is still open. */
  function inOrder(work: (now: () => Draft, change: typeof update) => Promise<void>): void {
    const asked = current.get();
    if (!asked) return;
    const isOpen = () => current.get()?.path === asked.path;
    const change: typeof update = (to) => void (isOpen() && update(to));
    const now = () => (isOpen() && current.get()) || asked;
    queue = queue
      .then(() => work(now, change))
      .catch((error) => change({ error: messageOf(error), busy: false }));
  }

  async function read(now: () => Draft, change: typeof update): Promise<void> {
    const { file, place, moved } = await client.rpc(openSource, { agentId, path: now().path });
    change({ place, moved, ...against(now(), file) });
  }

  /** Closes the editor and goes on, at once if nothing would be lost. */
  function leave(then?: () => void): void {
    const go = () => {
      set(undefined);
      then?.();
    };
    if (isUnsaved(current.get())) update({ leaving: go });
    else go();
  }

  function load(path: string): void {
    set({ path, text: "", busy: true });
    inOrder((now, change) => read(now, change).then(() => change({ busy: false })));
  }

  function save(): void {
    update({ busy: true, refusal: undefined, error: undefined });
    inOrder(async (now, change) => {
      if (now().unanswered !== undefined) await read(now, change);
      const { path, place = "", base, text } = now();
      change({ unanswered: text });
      const file = await client.rpc(saveSource, { agentId, path, place, version: base?.version ?? "", text });
      change({ unanswered: undefined });
      if (file.kind === "text") change({ base: file, leaving: undefined, conflicts: undefined });
      else if (file.reason === "changed") await read(now, change);
      change({ busy: false, refusal: file.kind === "refused" ? file.reason : undefined });
    });
  }

  /** Puts the newer file's changes into the draft. Nothing is written until it is saved. */
  function merge(): void {
    update({ busy: true, error: undefined });
    inOrder(async (now, change) => {
      const { base, text: mine, newer } = now();
      const sides = base && newer && { base: base.text, mine, theirs: newer.text };
      const merged = sides && (await client.rpc(mergeSource, sides));
      if (merged) change({ ...merged, base: newer, newer: undefined, refusal: undefined });
      change({ busy: false });
    });
  }

  return {
    current,
    leave,
    save,
    merge,
    /** The file may have changed. */
    refresh: () => inOrder(read),
    open: (path: string) => leave(() => load(path)),
    type: (text: string) => update({ text }),
    stay: () => update({ leaving: undefined }),
  };
}
