import { isAbsolute, relative, sep } from "node:path";
import type { Change } from "turnback/protocol";
import { messageOf } from "turnback/view";
import { EventEmitter, Uri, workspace } from "vscode";
import type { Backend } from "./backend.js";
import { isInsideRoot, Project, type ProjectFile } from "./project.js";
import { showFailure } from "./wording.js";

/** A history begins with an agent's first event. Opening a folder creates none. */
const SURVEY_MS = 500;

/** The histories of the folders in this window. */
export class Projects {
  private readonly changed = new EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  /** Resolves once the histories that were there at the start are open. */
  readonly ready: Promise<void>;
  all: Project[] = [];
  private folders: { uri: Uri; real: string }[] = [];
  private readonly reported = new Set<string>();
  private timer: NodeJS.Timeout | undefined;
  private isClosed = false;

  constructor(readonly backend: Backend) {
    this.ready = this.keepSurveying();
  }

  private async keepSurveying(): Promise<void> {
    await this.survey().catch((error) => this.reportOnce(error));
    if (!this.isClosed) this.timer = setTimeout(() => void this.keepSurveying(), SURVEY_MS);
  }

  private reportOnce(error: unknown): void {
    if (!this.isClosed && !this.reported.has(messageOf(error))) showFailure(error);
    this.reported.add(messageOf(error));
  }

  private async survey(): Promise<void> {
    const uris = (workspace.workspaceFolders ?? [])
      .map(({ uri }) => uri)
      .filter(({ scheme }) => scheme === "file");
    const { real, roots } = await this.backend.survey(uris.map(({ fsPath }) => fsPath));
    this.folders = uris.map((uri, index) => ({ uri, real: real[index] ?? uri.fsPath }));
    for (const project of this.all.filter(({ root }) => !roots.includes(root))) {
      this.all = this.all.filter((other) => other !== project);
      this.changed.fire();
      await project.close();
    }
    for (const root of roots.filter((root) => !this.at(root))) {
      await this.open(root, roots).catch((error) => this.reportOnce(error));
    }
  }

  private async open(root: string, order: string[]): Promise<void> {
    await this.backend.open(root);
    const project = new Project(root, this.backend, {
      uriOf: (file) => this.uriOf(file),
      hasSeveral: () => this.all.length > 1 || this.folders.length > 1,
      onChange: () => this.changed.fire(),
    });
    await project.loaded;
    this.all = [...this.all, project].sort(
      (one, other) => order.indexOf(one.root) - order.indexOf(other.root),
    );
    this.changed.fire();
  }

  /** Spelled as the window spells it, or a folder opened through a link would show each file twice. */
  private uriOf(file: string): Uri {
    for (const { uri, real } of this.folders) {
      const rest = relative(real, file);
      if (rest.split(sep)[0] !== ".." && !isAbsolute(rest)) return Uri.joinPath(uri, ...rest.split(sep));
    }
    return Uri.file(file);
  }

  at(root: string): Project | undefined {
    return this.all.find((project) => project.root === root);
  }

  /** The histories that can know this file, the innermost root first. */
  async filesAt(uri: Uri): Promise<ProjectFile[]> {
    if (uri.scheme !== "file") return [];
    const locate = async (project: Project) => ({ project, path: await project.pathOf(uri) });
    return Promise.all(this.all.toSorted((one, other) => other.root.length - one.root.length).map(locate));
  }

  /** The history that has changes pending in this file, or else the one whose root holds it. */
  async fileAt(uri: Uri): Promise<ProjectFile | undefined> {
    const files = await this.filesAt(uri);
    return files.find(({ project, path }) => project.pending.has(path)) ?? files.find(isInsideRoot);
  }

  pendingFiles(): (ProjectFile & { changes: Change[] })[] {
    return this.all.flatMap((project) =>
      [...project.pending].map(([path, changes]) => ({ project, path, changes })),
    );
  }

  /** Lists what interrupted calls have changed. */
  async catchUp(): Promise<void> {
    await Promise.all(
      this.all.map(async ({ root, store }) => {
        await this.backend.catchUp(root);
        await store.queries.refresh();
      }),
    );
  }

  async close(): Promise<void> {
    this.isClosed = true;
    clearTimeout(this.timer);
    await Promise.all(this.all.map((project) => project.close()));
  }
}
