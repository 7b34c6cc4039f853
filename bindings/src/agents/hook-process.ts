import { failureOutput, HookHandler } from "./hook-handler.js";
import { AGENT_NAMES, MAX_PAYLOAD_MIB } from "./names.js";

const USAGE = `Usage: turnback hook ${AGENT_NAMES.join("|")} [--standby] < PAYLOAD`;

/** `turnback hook`. It never exits with 2, which both agents take as an order to block the call. */
export async function runHook(args: string[]): Promise<void> {
  const agent = AGENT_NAMES.find((name) => name === args[0]);
  if (!agent || args.slice(1).some((arg) => arg !== "--standby") || process.stdin.isTTY) {
    console.error(USAGE);
    process.exitCode = 1;
    return;
  }
  const handler = new HookHandler(args.includes("--standby") ? "standby" : "command");
  const output = await readPayload().then(
    (payload) => handler.handle(agent, payload, Math.round(performance.timeOrigin)),
    failureOutput,
  );
  if (output) console.log(output);
  await handler.close();
}

async function readPayload(): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of process.stdin) {
    size += chunk.length;
    if (size > MAX_PAYLOAD_MIB << 20)
      throw new Error(`The hook payload is over the limit of ${MAX_PAYLOAD_MIB} MiB.`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
