/** The thread that holds the histories, so that no diff and no wait for a lock stalls other extensions. */
import { existsSync, readFileSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { parentPort } from "node:worker_threads";
import { createBirpc } from "birpc";
import {
  type AgentName,
  checkAgent,
  defaultHome,
  findAgents,
  installAgent,
  type Method,
  openWorkspace,
  overlayOf,
  recordedRootsAround,
  savedLine,
  serve,
  setWasmSource,
  uninstallAgent,
  type Workspace,
  why,
} from "turnback/host";
import { placeCli, updateCli } from "./lasting-cli.js";

const BUNDLED_CLI = join(__dirname, "cli");
setWasmSource((name) => readFileSync(join(__dirname, `${name}.wasm`)));

const workspaces = new Map<string, Workspace>();

function workspaceAt(root: string): Workspace {
  const workspace = workspaces.get(root);
  if (!workspace) throw new Error(`The history of ${root} is closed.`);
  return workspace;
}

const resolved = (file: string): string => (existsSync(file) ? realpathSync.native(file) : file);

const backend = {
  /** The roots that have a history and that these folders lie in or hold, and where the folders really are. */
  survey(folders: string[]) {
    const real = folders.map(resolved);
    const roots = real.filter(existsSync).flatMap((folder) => recordedRootsAround(folder, defaultHome()));
    return { real, roots: [...new Set(roots)] };
  },
  open(root: string): void {
    if (!workspaces.has(root)) workspaces.set(root, openWorkspace(root, { exact: true }));
  },
  async close(root: string): Promise<void> {
    const workspace = workspaces.get(root);
    workspaces.delete(root);
    await workspace?.close();
  },
  review: (root: string, method: Method, request: unknown) =>
    serve(workspaceAt(root).review)(method, request),
  /** An editor reads and writes through a link, so the file is its target. */
  locate: (root: string, file: string) => workspaceAt(root).locate(resolved(file)),
  catchUp: (root: string) => workspaceAt(root).catchUp(),
  beforeUserSave: (root: string, paths: string[]) => workspaceAt(root).beforeUserSave(paths),
  afterUserSave: (root: string, paths: string[], beganAt?: number) =>
    workspaceAt(root).afterUserSave(paths, beganAt),
  pendingRenames: (root: string) => workspaceAt(root).pendingRenames(),
  draftCommitMessage: (root: string) => workspaceAt(root).draftCommitMessage(),
  why: (root: string, path: string) => why(workspaceAt(root), path),
  overlayOf,
  savedLine,
  /** Gives what still keeps the agent from being recorded. */
  connectAgent(agent: AgentName) {
    const { needsApproval } = installAgent(agent, { launch: placeCli(BUNDLED_CLI) });
    return { needsApproval, problems: checkAgent(agent).problems };
  },
  findAgents: () => findAgents(),
  isConnected(agent: AgentName): boolean {
    const { installed, problems } = checkAgent(agent);
    return installed && problems.length === 0;
  },
  disconnectAgent: (agent: AgentName) => uninstallAgent(agent),
  updateCli: () => updateCli(BUNDLED_CLI),
};

export type Backend = typeof backend;

createBirpc(backend, {
  post: (message) => parentPort?.postMessage(message),
  on: (listener) => parentPort?.on("message", listener),
});
