import { mkdtemp, realpath, rmdir } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { HostContext } from "./services.js";

/**
 * Whether the agent's `cwd` is this machine's folder of that name. DSH can put its tools in a container or
 * on a server and has no flag for that, so this looks for a fresh folder of ours through its file service.
 */
export async function isLocal(ctx: HostContext, cwd: string): Promise<boolean> {
  const fs = ctx.get("fs");
  if (!fs) return true;
  const marker = await mkdtemp(join(tmpdir(), "turnback-"));
  try {
    if (!(await fs.stat(await fs.resolve(marker)))) return false;
    return (await realpath(cwd)) === (await realpath(fs.processPath(await fs.resolve(cwd))));
  } finally {
    await rmdir(marker);
  }
}
