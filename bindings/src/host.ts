export type {
  Action,
  EditRecord,
  Evidence,
  HostEvent,
  Opened,
  Recorded,
  Reported,
  ReportedCall,
  ToolCall,
  TurnReport,
  WriteScope as Reach,
} from "../generated/engine.js";
export type { FileSystem } from "./adapters/files.js";
export { setWasmSource } from "./engine/modules.js";
export { messageOf, TurnbackError } from "./errors.js";
export * from "./protocol.js";
export * from "./sdk/agents.js";
export { describeCall } from "./sdk/describe-call.js";
export * from "./sdk/history.js";
export * from "./sdk/home.js";
export * from "./sdk/import.js";
export { OpenWorkspaces } from "./sdk/open-workspaces.js";
export * from "./sdk/overlay.js";
export {
  forkNote,
  openWorkspace,
  type Saved,
  type Workspace,
  type WorkspaceOptions,
} from "./sdk/workspace.js";
