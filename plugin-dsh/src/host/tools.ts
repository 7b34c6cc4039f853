import { HISTORY_TOOLS } from "turnback/host";
import { type Places, workspaceAt } from "./places.js";
import type { Fence } from "./sandbox.js";
import type { ToolDefinition } from "./services.js";

export const isOwnTool = (name: string): boolean => HISTORY_TOOLS.some((tool) => tool.name === name);

/** The history tools, as DSH wants them declared. */
export function historyTools(places: Places, fence: Fence): ToolDefinition[] {
  return HISTORY_TOOLS.map(({ name, description, inputSchema, run }) => ({
    name,
    description,
    parameters: inputSchema,
    output: { schema: { type: "string" }, render: (_args, text) => [{ type: "text", text }] },
    async execute(args, { agent }) {
      if (!agent) throw new Error(`${name} works only in a session.`);
      const { id } = agent.session.header;
      const place = await places.of(id);
      const workspace = workspaceAt(place);
      const beforeWrite = (path: string) => fence(id, [workspace.resolve(path)]);
      return run(workspace, args, { cwd: place.cwd, session: place.owner.id, beforeWrite });
    },
  }));
}
