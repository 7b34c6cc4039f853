/**
 * A complete host. Each line of its input is a prompt, and its "agent" does what the line says:
 *
 *   write PATH TEXT    a file tool
 *   sh COMMAND         a shell tool
 *   undo TURN          the user, in the host's own view
 *
 * Try it with: npx tsx examples/host.mts FOLDER
 */
import { spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { createInterface } from "node:readline";
import { type Action, describeCall, openWorkspace, type Recorded } from "turnback/host";
import { connect, serve } from "turnback/protocol";

const workspace = openWorkspace(process.argv[2] ?? ".", { resident: true });
const session = randomUUID();

/** Recording never throws. If it falls short it says so, and the user should hear that. */
async function record(action: Action): Promise<Recorded> {
  const recorded = await workspace.record({ agent: "example", session, action });
  if (recorded.warning) console.warn(recorded.warning);
  return recorded;
}

/** The start must be awaited before the tool runs, and the end sent even if it fails. */
async function callTool(tool: string, args: object, run: () => void): Promise<void> {
  const call = describeCall(randomUUID(), tool, args);
  await record({ kind: "callStart", call });
  try {
    run();
  } finally {
    await record({ kind: "callEnd", call });
  }
}

// A view in another process would put HTTP or RPC where this passes JSON.
const handle = serve(workspace.review);
const review = connect(async (method, request) => JSON.parse(JSON.stringify(await handle(method, request))));

async function playTurn(prompt: string, verb: string, words: string[]): Promise<void> {
  const { note } = await record({ kind: "turnStart", prompt });
  if (note) console.log(`The model is told: ${note}`);
  if (verb === "write") {
    const [path = "", ...text] = words;
    const write = (): void => writeFileSync(resolve(workspace.root, path), `${text.join(" ")}\n`);
    await callTool("write", { file_path: path }, write);
  } else {
    const command = words.join(" ");
    await callTool("bash", { command }, () => spawnSync(command, { cwd: workspace.root, shell: true }));
  }
  const { turn } = await record({ kind: "turnEnd" });
  for (const { files } of await review.log({ turn })) {
    console.log(`Turn ${turn}: ${files.map(({ kind, path }) => `${kind} ${path}`).join(", ")}`);
  }
}

async function undo(turn: number): Promise<void> {
  const { verdict, obstacles } = await review.undo({ scope: { kind: "turn", turn } });
  console.log(
    [`Undo ${turn}: ${verdict}`, ...obstacles.map(({ reason, path }) => `${reason} in ${path}`)].join(", "),
  );
}

for await (const line of createInterface({ input: process.stdin })) {
  const [verb = "", ...words] = line.split(" ");
  await (verb === "undo" ? undo(Number(words[0])) : playTurn(line, verb, words));
}
await workspace.close();
