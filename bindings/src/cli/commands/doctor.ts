import type { Command } from "commander";
import { AGENT_NAMES, AGENT_TITLES } from "../../agents/names.js";
import { messageOf } from "../../errors.js";
import { openWorkspace } from "../../workspace.js";
import { recordedRoot } from "../context.js";
import { REFUSED } from "../exit.js";
import { mebibytes, paint, plain, plural, print, printJson } from "../terminal.js";

interface Finding {
  subject: string;
  state: string;
  problems: string[];
}

async function agentFindings(): Promise<Finding[]> {
  const { checkAgent } = await import("../../install/index.js");
  return AGENT_NAMES.map((agent) => {
    const { installed, problems } = checkAgent(agent);
    const state = problems.length
      ? "needs attention"
      : installed
        ? "wired up"
        : `not installed (turnback install ${agent})`;
    return { subject: AGENT_TITLES[agent], state, problems };
  });
}

async function storeFinding(): Promise<Finding> {
  const subject = "History";
  const root = recordedRoot();
  if (!root) return { subject, state: "nothing has been recorded in this folder", problems: [] };
  try {
    const workspace = openWorkspace(root, { exact: true });
    const { folder, bytes, turns, versions, problems } = workspace.check();
    await workspace.close();
    const size = `${plural(turns, "turn")}, ${plural(versions, "version")}, ${mebibytes(bytes)}`;
    return { subject, state: `${problems.length ? "damaged" : "sound"}: ${size} in ${folder}`, problems };
  } catch (error) {
    return { subject, state: "cannot be opened", problems: [messageOf(error)] };
  }
}

async function doctor({ json }: { json?: boolean }): Promise<void> {
  const findings = [...(await agentFindings()), await storeFinding()];
  if (findings.some(({ problems }) => problems.length)) process.exitCode = REFUSED;
  if (json) return printJson(findings);
  for (const { subject, state, problems } of findings) {
    print(
      `${paint("bold", subject.padEnd(12))} ${plain(state)}`,
      ...problems.map((problem) => `  ${paint("yellow", plain(problem))}`),
    );
  }
}

export function addDoctor(program: Command): void {
  program
    .command("doctor")
    .description("check each agent's wiring and this folder's history; exits with 1 on a problem")
    .option("--json", "print an array of findings")
    .action(doctor);
}
