import { createHash } from "node:crypto";
import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { AgentSettings } from "./agent-settings.js";
import { type PlacedHook, placedHooks } from "./placed-hooks.js";
import { isTable, valueAt } from "./settings-file.js";

export const HOW_TO_APPROVE =
  "Codex skips hooks until you approve them: start Codex, enter /hooks, and trust Turnback's.";

/** Whether Codex would skip any of our hooks. This only reads what Codex wrote when the user approved. */
export function needsApproval({ hooks, servers }: AgentSettings): boolean {
  const folder = dirname(hooks.path);
  const paths = [
    hooks.path,
    ...(existsSync(folder) ? [join(realpathSync(folder), basename(hooks.path))] : []),
  ];
  const isApproved = (hook: PlacedHook, path: string): boolean => {
    const state = valueAt(
      servers.value,
      "hooks",
      "state",
      `${path}:${snakeCase(hook.event)}:${hook.position}`,
    );
    return valueAt(state, "trusted_hash") === digestOf(hook) && valueAt(state, "enabled") !== false;
  };
  return !placedHooks(hooks, "codex").every((hook) => paths.some((path) => isApproved(hook, path)));
}

const snakeCase = (name: string): string => name.replace(/\B[A-Z]/g, "_$&").toLowerCase();

/** Codex hashes the hook with its defaults filled in, as JSON with sorted keys. */
function digestOf({ event, matcher, handler }: PlacedHook): string {
  const hook = handler.type === "command" ? { async: false, ...handler } : handler;
  const sorted = (_: string, value: unknown): unknown =>
    isTable(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;
  const text = JSON.stringify({ event_name: snakeCase(event), matcher, hooks: [hook] }, sorted);
  return `sha256:${createHash("sha256").update(text).digest("hex")}`;
}
