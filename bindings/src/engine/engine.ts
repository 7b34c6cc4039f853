/** The one way into the engine's wasm. */
import * as glue from "../../generated/engine.js";
import { SqliteAdapter } from "../adapters/sqlite.js";
import { systemAdapter } from "../adapters/system.js";
import { Watch } from "../adapters/watch.js";
import { messageOf, TurnbackError } from "../errors.js";
import { lazyModule } from "./modules.js";

const load = lazyModule("engine", glue);
let isStarted = false;
let panic: string | undefined;

/** Rises when the instance is replaced, which closes every workspace. */
export let instance = 0;

/** A Rust string cannot hold a lone surrogate. */
export function toJson(request: unknown): string {
  const json = JSON.stringify(request) ?? "null";
  if (!json.includes("\\ud")) return json;
  return JSON.stringify(request, (_, value) => (typeof value === "string" ? value.toWellFormed() : value));
}

/** Rolls back what the instance had begun. The journal takes care of an undo that was half written. */
function replaceInstance(): void {
  for (const adapter of [...SqliteAdapter.open, ...Watch.open]) adapter.close();
  glue.__wbg_reset_state();
  [isStarted, panic] = [false, undefined];
  instance++;
}

/** Calls one of the engine's exports. Whatever that throws is a trap, since its errors come back as replies. */
export function enter<Answer>(call: (engine: typeof glue) => string | undefined): glue.Reply<Answer> {
  const engine = load();
  try {
    if (!isStarted) engine.start({ ...systemAdapter, panicked: (message) => (panic = message) });
    isStarted = true;
    return JSON.parse(call(engine) ?? "{}");
  } catch (cause) {
    const message = `Turnback's engine failed, and what it had begun was rolled back: ${panic ?? messageOf(cause)}`;
    replaceInstance();
    throw new TurnbackError("failure", message, { cause });
  }
}

export function answerIn<Answer>({ answer, error }: glue.Reply<Answer>): Answer {
  if (error) throw new TurnbackError(error.kind, error.message);
  return (answer ?? undefined) as Answer;
}

/** One of the requests that need no workspace. */
export function ask<Answer>(method: string, request?: unknown): Answer {
  const json = toJson(request);
  return answerIn(enter<Answer>((engine) => engine.ask(undefined, method, json)));
}
