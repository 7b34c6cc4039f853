import { readdir } from "node:fs/promises";
import { homedir } from "node:os";
import { join } from "node:path";
import type { Paseo, ProviderConfig } from "@getpaseo/plugin/server";

/** Nothing unless the provider is Codex or extends it. The nearest override wins. */
function codexHome(provider: string, providers: Record<string, ProviderConfig>): string | undefined {
  const chain: string[] = [];
  for (let id: string | undefined = provider; id && !chain.includes(id); id = providers[id]?.extends)
    chain.push(id);
  if (!chain.includes("codex")) return undefined;
  const overrides = chain.map((id) => providers[id]?.env?.CODEX_HOME);
  return overrides.find(Boolean) || process.env.CODEX_HOME || join(homedir(), ".codex");
}

/** The path of Codex's own log of a session, if there is one. */
export async function findCodexLog(
  paseo: Paseo,
  provider: string,
  session: string,
): Promise<string | undefined> {
  try {
    const home = codexHome(provider, (await paseo.config.get()).config.providers ?? {});
    if (!home) return undefined;
    const names = await readdir(join(home, "sessions"), { recursive: true });
    const name = names.find((path) => path.endsWith(`-${session}.jsonl`));
    return name && join(home, "sessions", name);
  } catch {
    // Paseo's own records still stand.
    return undefined;
  }
}
