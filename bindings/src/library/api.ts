export type {
  Layout,
  Line,
  LineEnding,
  Overlap,
  ParsedFile,
  ParsedHunk,
  PatchAction,
  Row,
  RowRequest,
  RowWindow,
  Span,
} from "../../generated/diff.js";
export { type Comparison, compare, type DisplayOptions } from "./compare.js";
export type { Content } from "./content.js";
export { type Diff, diff, diffWords, type Hunk } from "./diff.js";
export { type Merge, merge } from "./merge.js";
export { init, initSync, type WasmLocation, type WasmModule } from "./module.js";
export { type PatchSide, parseApplyPatch, parsePatch, printPatch } from "./patch.js";
