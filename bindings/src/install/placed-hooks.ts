import type { AgentName } from "../agents/names.js";
import { isOurs } from "./hook-handlers.js";
import { isTable, type SettingsFile, type Table, valueAt } from "./settings-file.js";

export interface PlacedHook {
  event: string;
  /** Its group's index and its own, as `group:handler`. */
  position: string;
  matcher: unknown;
  handler: Table;
}

const listAt = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

/** Our handlers, as they stand in an agent's settings. */
export function placedHooks({ value: { hooks } }: SettingsFile, agent: AgentName): PlacedHook[] {
  return Object.entries(isTable(hooks) ? hooks : {}).flatMap(([event, groups]) =>
    listAt(groups).flatMap((group, groupIndex) =>
      listAt(valueAt(group, "hooks")).flatMap((handler, index) =>
        isTable(handler) && isOurs(handler, agent)
          ? [{ event, position: `${groupIndex}:${index}`, matcher: valueAt(group, "matcher"), handler }]
          : [],
      ),
    ),
  );
}
