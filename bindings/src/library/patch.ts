import type { ParsedFile } from "../../generated/diff.js";
import { type Content, checkUnicode, type Like, like, toBytes } from "./content.js";
import { wasm } from "./module.js";

const MODES = [0o100644, 0o100755, 0o120000] as const;

export interface PatchSide<Text extends Content = Content> {
  path: string;
  /** For a link, its target. */
  content: Text;
  /** 0o100644 by default; 0o100755 for an executable, 0o120000 for a link. */
  mode?: (typeof MODES)[number];
}

/** One file's change as `git diff --binary` prints it. A side is `null` where the file is absent. */
export function printPatch<A extends Content = string, B extends Content = string>(
  before: PatchSide<A> | null,
  after: PatchSide<B> | null,
): Like<A | B> {
  const patch = wasm().glue.printPatch(...argumentsFor("before", before), ...argumentsFor("after", after));
  return like(
    [before, after].flatMap((side) => (side ? [side.content] : [])),
    patch,
  );
}

function argumentsFor(name: string, side: PatchSide | null): [string | undefined, number, Uint8Array] {
  if (side === null || side === undefined) return [undefined, 0, new Uint8Array()];
  const { path, content, mode = MODES[0] } = side;
  if (checkUnicode(`${name}.path`, path) === "") throw new RangeError(`\`${name}.path\` is empty`);
  if (!MODES.includes(mode)) throw new RangeError(`\`${name}.mode\` must be 0o100644, 0o100755 or 0o120000`);
  return [path, mode, toBytes(`${name}.content`, content)];
}

/** Reads a unified patch, with or without git's headers. */
export function parsePatch(patch: string): ParsedFile[] {
  return wasm().glue.parsePatch(checkUnicode("patch", patch));
}

/** Reads the input of Codex's `apply_patch` tool. */
export function parseApplyPatch(patch: string): ParsedFile[] {
  return wasm().glue.parseApplyPatch(checkUnicode("patch", patch));
}
