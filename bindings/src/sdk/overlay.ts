import type { Layer, MergedDraft, Overlay } from "../../generated/engine.js";
import { ask } from "../engine/engine.js";

export type { HunkPlace, Layer, Overlay, PlacedHunk, Removal } from "../../generated/engine.js";

/**
 * Places one file's pending hunks on the text that an editor holds, saved or not. Give its changes oldest
 * first, with their sides decoded as the editor decodes the file.
 */
export function overlayOf(layers: Layer[], text: string): Overlay {
  return ask("overlayOf", { layers, text });
}

/** The line of the saved text that a line of an editor's text is, unless it was typed since. Both count from 0. */
export function savedLine(saved: string, text: string, line: number): number | undefined {
  return ask("savedLine", { saved, text, line });
}

/** Brings into a draft of `base` what has been changed in the file since, with markers where both changed. */
export function mergeDraft(base: string, draft: string, file: string): MergedDraft {
  return ask("mergeDraft", { base, draft, file });
}
