/** The addresses of the read-only documents that diffs are made of. */
import type { State } from "turnback/protocol";
import { splitPath } from "turnback/view";
import { Uri } from "vscode";
import type { ProjectFile } from "../project.js";
import type { Projects } from "../projects.js";

export const TEXT_SCHEME = "turnback";
/** Images need a file system behind them. */
export const BYTES_SCHEME = "turnback-bytes";

/** Without a state, it is the file as it stands in the editor, less its pending hunks. */
export interface Version {
  state?: State;
  /** The change that it is a side of. */
  of?: { change: string; side: "before" | "after" };
}

export function versionUri({ project, path }: ProjectFile, version: Version, scheme = TEXT_SCHEME): Uri {
  const query = JSON.stringify({ root: project.root, path, ...version });
  if (scheme === TEXT_SCHEME) return Uri.from({ scheme, path: project.uriOf(path).path, query });
  // The image preview cannot load an address that has a query.
  return Uri.from({ scheme, path: `/${Buffer.from(query).toString("base64url")}/${splitPath(path).name}` });
}

export async function versionAt(projects: Projects, uri: Uri): Promise<(ProjectFile & Version) | undefined> {
  if (uri.scheme !== TEXT_SCHEME && uri.scheme !== BYTES_SCHEME) return undefined;
  // Tabs that a reload brings back ask before any history is open.
  await projects.ready;
  const query =
    uri.scheme === TEXT_SCHEME
      ? uri.query
      : Buffer.from(uri.path.split("/")[1] ?? "", "base64url").toString();
  const { root, ...version } = JSON.parse(query) as Version & { root: string; path: string };
  const project = projects.at(root);
  return project && { project, ...version };
}

/** The file that a document is, or is a version of. */
export async function fileBehind(projects: Projects, uri: Uri): Promise<ProjectFile | undefined> {
  return (await versionAt(projects, uri)) ?? projects.fileAt(uri);
}

export function contentOf({ project }: ProjectFile, state: State, as: "text" | "base64"): Promise<string> {
  return project.service.content({ pair: { before: state, after: state }, side: "after", as });
}
