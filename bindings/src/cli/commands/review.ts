import { once } from "node:events";
import { type Command, InvalidArgumentError } from "commander";
import { hasCode } from "../../errors.js";
import { localeOf } from "../../view/strings/locale.js";
import { routesOf } from "../../web/routes.js";
import { serveReview } from "../../web/server.js";
import { openWorkspace } from "../../workspace.js";
import { positiveInteger, recordedRoot } from "../context.js";
import { plain, print } from "../terminal.js";

interface Options {
  port?: number;
  open: boolean;
}

function portNumber(text: string): number {
  if (!/^\d{1,5}$/.test(text) || Number(text) > 65535)
    throw new InvalidArgumentError("It must be from 0 to 65535.");
  return Number(text);
}

/** The address is printed anyway, so a browser that does not start is no failure. */
async function openBrowser(url: string): Promise<void> {
  const { DISPLAY, WAYLAND_DISPLAY, WSL_DISTRO_NAME, BROWSER } = process.env;
  if (process.platform === "linux" && !(DISPLAY || WAYLAND_DISPLAY || WSL_DISTRO_NAME || BROWSER)) return;
  const { default: open } = await import("open");
  await open(url).then(
    (launcher) => launcher.on("error", () => {}),
    () => {},
  );
}

async function review(turn: number | undefined, { port, open }: Options): Promise<void> {
  // The page may be opened before the agent's first turn.
  const root = recordedRoot();
  const workspace = openWorkspace(root ?? process.cwd(), { exact: root !== undefined });
  try {
    await workspace.catchUp();
    if (turn) workspace.site.store.ledger.existing(turn);
    const routes = routesOf(workspace);
    const server = await serveReview(routes, port).catch((error) => {
      throw hasCode(error, "EADDRINUSE")
        ? new Error(`Port ${port} is in use. Choose another, or leave out --port.`)
        : error;
    });
    const stopped = Promise.race(["SIGINT", "SIGTERM", "SIGHUP"].map((signal) => once(process, signal)));
    const place = turn ? `&turn=${turn}` : "";
    print(`Reviewing ${plain(workspace.root)} at`, `  ${server.url}${place}`, "Press Ctrl+C to stop.");
    if (open && process.stdout.isTTY) await openBrowser(server.launchUrl + place);
    await stopped;
    server.close();
  } finally {
    await workspace.close();
  }
}

export function addReview(program: Command): void {
  program
    .command("review")
    .description("review, keep and undo changes in the browser, live")
    .argument("[turn]", "the turn to open on; all that is pending by default", positiveInteger)
    .option("--port <n>", "the loopback port; any free one by default", portNumber)
    .option("--no-open", "only print the address")
    .action(review);
}
