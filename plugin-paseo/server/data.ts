/** What the plugin keeps beside the history, which is in Turnback's own store. */
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { type Evidence, messageOf } from "turnback/host";
import { z } from "zod";
import { signals, storedSettings } from "../shared/contracts.js";

export const paseoHome = (): string => process.env.PASEO_HOME || join(homedir(), ".paseo");

function jsonFile<Value>(name: string, schema: z.ZodType<Value>) {
  const path = join(paseoHome(), "plugin-data", "turnback", `${name}.json`);
  return {
    read(): Value | undefined {
      try {
        return existsSync(path) ? schema.parse(JSON.parse(readFileSync(path, "utf8"))) : undefined;
      } catch (cause) {
        throw new Error(`Cannot read ${path}. Repair or delete it: ${messageOf(cause)}`, { cause });
      }
    },
    write(value: Value): void {
      mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
      // write-file-atomic needs `__filename`, which Paseo does not define.
      writeFileSync(`${path}.tmp`, JSON.stringify(value), { mode: 0o600, flush: true });
      renameSync(`${path}.tmp`, path);
    },
  };
}

const agentRecord = z.object({
  root: z.string(),
  sessions: z.array(z.string()),
  /** The last row of the timeline that belongs to a recorded turn. */
  cursor: z.object({ epoch: z.string(), seq: z.number() }).optional(),
});
export type AgentRecord = z.output<typeof agentRecord>;

export const agentFile = (id: string) => jsonFile(`agents/${encodeURIComponent(id)}`, agentRecord);
export const signalsFile = () => jsonFile("signals", signals);
export const settingsFile = () => jsonFile("settings", storedSettings);

export const currentSettings = (): z.output<typeof storedSettings> =>
  settingsFile().read() ?? {
    revision: 0,
    values: { defaultSource: "edits", providers: { codex: "auto" }, language: "auto" },
  };

export function evidenceFor(provider: string): Evidence {
  const { providers, defaultSource } = currentSettings().values;
  return (Object.hasOwn(providers, provider) && providers[provider]) || defaultSource;
}
