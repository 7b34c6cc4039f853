export type {
  Action,
  EditRecord,
  Evidence,
  HostEvent,
  Reach,
  ReportedCall,
  ToolCall,
  TurnReport,
} from "../generated/engine.js";
export { describeCall } from "./agents/describe-call.js";
export type { AgentName } from "./agents/names.js";
export { OpenWorkspaces } from "./agents/open-workspaces.js";
export type { FileSystem } from "./disk/disk.js";
export { setWasmSource } from "./engine/modules.js";
export { messageOf } from "./errors.js";
export { type Blame, type BlameRun, type Origin, why } from "./history/blame.js";
export { shellDenial } from "./history/guard.js";
export { HISTORY_TOOLS, type HistoryTool, type ToolContext } from "./history/tools.js";
export { versionNote } from "./history/version-note.js";
export { type ImportOptions, importSessions } from "./import/import-sessions.js";
export { type LogBatch, readAgentLog } from "./import/read-log.js";
export type { ImportedSession, ImportProblem, ImportReport } from "./import/report.js";
export * from "./install/index.js";
export * from "./protocol.js";
export { forkNote } from "./recorder/fork-note.js";
export type { Recorded } from "./recorder/looker.js";
export type { Opened, Saved } from "./review/editor.js";
export * from "./review/overlay.js";
export { findRecordedRoot, findRoot } from "./root.js";
export { readSettings, type Settings, writeSettings } from "./settings.js";
export { defaultHome } from "./store/location.js";
export { recordedRootsAround } from "./store/roots.js";
export { openWorkspace, type Reported, type Workspace, type WorkspaceOptions } from "./workspace.js";
