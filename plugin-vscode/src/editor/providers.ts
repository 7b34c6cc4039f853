/** Serves the read-only documents. */
import { Disposable, EventEmitter, FileSystemError, FileType, type Uri, workspace } from "vscode";
import type { Projects } from "../projects.js";
import type { HunkTracker } from "./document-hunks.js";
import { BYTES_SCHEME, contentOf, TEXT_SCHEME, versionAt, versionUri } from "./versions.js";

export function provideVersions(projects: Projects, tracker: HunkTracker): Disposable {
  async function existing(uri: Uri) {
    const version = await versionAt(projects, uri);
    if (!version) throw FileSystemError.FileNotFound(uri);
    return version;
  }

  async function provideTextDocumentContent(uri: Uri): Promise<string> {
    const version = await existing(uri);
    if (version.state) return contentOf(version, version.state, "text");
    const document = await workspace.openTextDocument(version.project.uriOf(version.path));
    return (await tracker.of(document))?.baseline ?? document.getText();
  }

  async function readFile(uri: Uri): Promise<Uint8Array> {
    const version = await existing(uri);
    return Buffer.from(await contentOf(version, version.state ?? { kind: "absent" }, "base64"), "base64");
  }

  const refuse = (uri: Uri): never => {
    throw FileSystemError.NoPermissions(uri);
  };
  const outdated = new EventEmitter<Uri>();
  return Disposable.from(
    tracker.onDidChange(async ({ uri }) => {
      for (const file of await projects.filesAt(uri)) outdated.fire(versionUri(file, {}));
    }),
    workspace.registerTextDocumentContentProvider(TEXT_SCHEME, {
      onDidChange: outdated.event,
      provideTextDocumentContent,
    }),
    workspace.registerFileSystemProvider(
      BYTES_SCHEME,
      {
        onDidChangeFile: new EventEmitter<never[]>().event,
        watch: () => Disposable.from(),
        stat: async (uri) => ({
          type: FileType.File,
          ctime: 0,
          mtime: 0,
          size: (await readFile(uri)).length,
        }),
        readFile,
        readDirectory: refuse,
        createDirectory: refuse,
        writeFile: refuse,
        delete: refuse,
        rename: refuse,
      },
      { isReadonly: true, isCaseSensitive: true },
    ),
  );
}
