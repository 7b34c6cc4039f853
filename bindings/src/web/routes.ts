/** What the live page may ask of its server, once its token has been checked. */
import { statSync } from "node:fs";
import type { FirstScreen, Visit } from "../page/live/visit.js";
import { type ReviewService, serve } from "../protocol.js";
import type { Workspace } from "../workspace.js";
import { firstScreenModule } from "./assets.js";
import { openInEditor } from "./user-editor.js";

export type Routes = (path: string, request: unknown) => Promise<unknown>;

/** Opens only what the page can show: files of the history. */
async function openFile(workspace: Workspace, { path, line = 1 }: { path: string; line?: number }) {
  if (!Number.isSafeInteger(line) || line < 1) throw new Error("A line is a whole number from 1 up.");
  const isRecorded = workspace.site.store.db.value("SELECT 1 FROM edits WHERE path = ?", String(path));
  if (!isRecorded) throw new Error(`${path} is not in the history.`);
  const file = workspace.resolve(path);
  if (!statSync(file, { throwIfNoEntry: false })?.isFile()) throw new Error(`${path} is no longer a file.`);
  return openInEditor(file, line);
}

/** Gives the last screen again for as long as it is right, so that one drawn ahead of the browser is used. */
function firstScreensOf(service: ReviewService): (visit: Visit) => Promise<FirstScreen> {
  let last: { key: string; screen: FirstScreen } | undefined;
  return async (visit) => {
    const key = JSON.stringify([visit, await service.status({})]);
    if (last?.key !== key) last = { key, screen: await firstScreenModule().firstScreen(service, visit) };
    return last.screen;
  };
}

export function routesOf(workspace: Workspace): Routes {
  const call = serve(workspace.review);
  const firstScreen = firstScreensOf(workspace.review);
  return async (path, request) => {
    if (path === "/first-screen") return firstScreen(request as Visit);
    if (path === "/open") return openFile(workspace, request as never);
    return call(path.replace(/^\/api\//, ""), request);
  };
}
