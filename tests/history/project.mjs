import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { HISTORY_TOOLS } from "turnback/host";
import { scratch } from "../support/scratch.mjs";

export const sha256 = (content) => createHash("sha256").update(content).digest("hex");

/** A scratch project with ways to record turns and to call the history tools. */
export function recordedProject(t, files) {
  const project = scratch(t, files);
  const host = project.host();
  const shell = (script) => execFileSync("/bin/sh", ["-c", script], { cwd: project.root });
  return {
    ...project,
    host,
    shell,
    /** One turn with a call for each step: a shell script, or files to write. */
    async turn(prompt, ...steps) {
      await host.beginTurn("one", prompt);
      for (const step of steps) {
        const end = await host.beginCall("one", { kind: "shell" });
        if (typeof step === "string") shell(step);
        else project.write(step);
        await end();
      }
      return (await host.endTurn("one")).turn;
    },
    tool: (name, args, context) =>
      HISTORY_TOOLS.find((tool) => tool.name === name).run(host.workspace, args, context),
  };
}
