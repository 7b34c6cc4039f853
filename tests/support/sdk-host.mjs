import { randomUUID } from "node:crypto";
import { openWorkspace } from "turnback/host";

/** The thinnest host there can be, for the conformance suite and for tests that need a turn recorded. */
export function sdkHost(root, home, options = {}) {
  const workspace = openWorkspace(root, { home, exact: true, ...options });
  const warnings = [];
  const record = async (session, action) => {
    const recorded = await workspace.record({ agent: "test", session, action });
    if (recorded.warning) warnings.push(recorded.warning);
    return recorded;
  };
  const host = {
    workspace,
    warnings,
    review: workspace.review,
    beginTurn: async (session, prompt) => (await record(session, { kind: "turnStart", prompt })).note,
    async beginCall(session, { kind, path }) {
      const reach = kind === "shell" ? { reach: "anywhere" } : { reach: "named", paths: [path] };
      const call = { key: randomUUID(), tool: kind, ...reach };
      await record(session, { kind: "callStart", call });
      return (duration) => record(session, { kind: "callEnd", call, duration });
    },
    endTurn: (session) => record(session, { kind: "turnEnd" }),
    /** A whole turn of one shell call. Resolves to its number. */
    async shellTurn(command, session = "one") {
      await host.beginTurn(session, "a prompt");
      const end = await host.beginCall(session, { kind: "shell" });
      await command();
      await end();
      return (await host.endTurn(session)).turn;
    },
    undo: (turn, request) => workspace.review.undo({ scope: { kind: "turn", turn }, ...request }),
    close: () => workspace.close(),
  };
  return host;
}
