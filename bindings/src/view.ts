/** State and view logic for any React renderer: no DOM, no Node, no wasm and no `class`. */
export { messageOf } from "./errors.js";
export { hasChanges } from "./protocol.js";
export { type Cell, createCell, useCell } from "./view/cell.js";
export * from "./view/decisions.js";
export * from "./view/describe.js";
export * from "./view/diff-list.js";
export * from "./view/file-tree.js";
export type { Choices, Confirmation, Flow, Intent, Notice } from "./view/flow.js";
export * from "./view/highlight.js";
export * from "./view/hooks.js";
export { reveal } from "./view/invisible.js";
export { useLead } from "./view/lead.js";
export * from "./view/paths.js";
export type { Loaded, Queries } from "./view/queries.js";
export * from "./view/review.js";
export * from "./view/rows.js";
export * from "./view/store.js";
export * from "./view/strings/index.js";
