export type { Action, HostEvent, Reach, ToolCall } from "../generated/engine.js";
export { describeCall } from "./agents/describe-call.js";
export type { FileSystem } from "./disk/disk.js";
export { setWasmSource } from "./engine/modules.js";
export * from "./protocol.js";
export type { Recorded } from "./recorder/recorder.js";
export { findRecordedRoot, findRoot } from "./root.js";
export { defaultHome } from "./store/location.js";
export { openWorkspace, type Workspace, type WorkspaceOptions } from "./workspace.js";
