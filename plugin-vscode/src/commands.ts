import { type Command, commands, Disposable } from "vscode";
import { showFailure } from "./wording.js";

/** Not in the manifest: it runs a function, which only code in this process can hand it. */
const RUN = "turnback.run";

export type Handlers = Record<string, (...args: never[]) => unknown>;

/** For lenses, tree items and the status bar. */
export function commandFor(title: string, action: () => unknown, tooltip?: string): Command {
  return { command: RUN, title, tooltip, arguments: [action] };
}

/** Registers each handler as `turnback.NAME`, to run once `ready` has resolved. */
export function registerCommands(handlers: Handlers, ready: Promise<void>): Disposable {
  const all: Handlers = { ...handlers, run: (action: () => unknown) => action() };
  const registered = Object.entries(all).map(([name, handler]) =>
    commands.registerCommand(`turnback.${name}`, (...args: never[]) =>
      ready.then(() => handler(...args)).catch(showFailure),
    ),
  );
  return Disposable.from(...registered);
}
