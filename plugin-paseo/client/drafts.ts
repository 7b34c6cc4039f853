/** The file that is open in the source editor. A draft is dropped only when the user says so. */
import type { PluginClientContext } from "@getpaseo/plugin/client";
import { createCell, messageOf } from "turnback/view";
import { openSource, type SourceFile, saveSource } from "../shared/contracts.js";
import { warnBeforeUnload } from "./web.js";

export interface Draft {
  path: string;
  place?: string;
  moved?: boolean;
  /** The file as it was read or last saved. */
  base?: { text: string; version: string };
  text: string;
  busy: boolean;
  refusal?: Extract<SourceFile, { kind: "refused" }>["reason"];
  error?: string;
  /** What the user asked for, which waits for their leave to drop the draft. */
  leaving?(): void;
}

export const isUnsaved = (draft: Draft | undefined): boolean =>
  !!draft?.base && draft.text !== draft.base.text;

export function createDrafts(client: PluginClientContext, agentId: string) {
  const current = createCell<Draft | undefined>(undefined);
  let stopWarning: (() => void) | undefined;

  function set(draft: Draft | undefined): void {
    stopWarning?.();
    stopWarning = isUnsaved(draft) ? warnBeforeUnload() : undefined;
    current.set(draft);
  }

  function update(change: Partial<Draft>): void {
    const draft = current.get();
    if (draft) set({ ...draft, ...change });
  }

  async function ask(path: string, request: () => Promise<Partial<Draft>>): Promise<void> {
    update({ busy: true, refusal: undefined, error: undefined });
    const change = await request().catch((error) => ({ error: messageOf(error) }));
    if (current.get()?.path === path) update({ ...change, busy: false });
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
    void ask(path, async () => {
      const { file, place, moved } = await client.rpc(openSource, { agentId, path });
      return {
        place,
        moved,
        ...(file.kind === "text" ? { base: file, text: file.text } : { refusal: file.reason }),
      };
    });
  }

  function save(): void {
    const { path, place, base, text } = current.get() ?? { text: "" };
    if (!path || !place || !base) return;
    void ask(path, async () => {
      const file = await client.rpc(saveSource, { agentId, path, place, version: base.version, text });
      return file.kind === "text" ? { base: file, leaving: undefined } : { refusal: file.reason };
    });
  }

  return {
    current,
    leave,
    save,
    open: (path: string) => leave(() => load(path)),
    type: (text: string) => update({ text }),
    stay: () => update({ leaving: undefined }),
  };
}
