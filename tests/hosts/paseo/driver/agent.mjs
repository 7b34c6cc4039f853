/** A scripted agent. It changes real files, and leaves the rows that Paseo's providers leave. */
import { execSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";

/** Longer than a file system's clock tick. */
const TICK_MS = 20;
const MAX_DIFF_CHARS = 12_000;

function lossy({ unifiedDiff, ...detail }) {
  const excess = (unifiedDiff?.length ?? 0) - MAX_DIFF_CHARS;
  const diff =
    excess > 0 ? `${unifiedDiff.slice(0, MAX_DIFF_CHARS)}\n...[truncated ${excess} chars]` : unifiedDiff;
  return Object.fromEntries(Object.entries({ ...detail, unifiedDiff: diff }).filter(([, value]) => value));
}

export function createAgent(
  project,
  emit,
  { provider = "claude", cwd = project.root, workspaceId = "workspace", later },
) {
  const info = { id: randomUUID(), provider, cwd, workspaceId, parentAgentId: null, title: null };
  let turns = 0;
  const agent = {
    ...info,
    status: "idle",
    persistence: { sessionId: randomUUID() },
    epoch: randomUUID(),
    rows: [],
    /** Pages that begin before this row cannot be had. */
    lostBefore: 0,
    add(item, turnId) {
      const seq = (agent.rows.at(-1)?.seqEnd ?? 0) + 1;
      // Later daemons keep one row for a call, with the time of its last update.
      if (later && item.callId) agent.rows = agent.rows.filter((row) => row.item.callId !== item.callId);
      agent.rows.push({
        item,
        turnId,
        seqStart: seq,
        seqEnd: seq,
        timestamp: new Date().toISOString(),
        provider,
      });
    },
    cards: () => agent.rows.filter(({ item }) => item.type === "plugin").map(({ item }) => item.data),
    open: () => emit("agent.session_open", { request: { agentId: info.id, provider, cwd } }),
    /** As after an archive or a restart: ids count from 1 again, and the rows are replayed with no turn and no cards. */
    reopen() {
      turns = 0;
      agent.epoch = randomUUID();
      agent.rows = agent.rows
        .filter(({ item }) => item.type !== "plugin")
        .map((row) => ({ ...row, turnId: undefined }));
      return agent.open();
    },

    /** With `late`, the start is not announced until the script calls `announce`. */
    async begin(prompt, { late = false, turnId = `${provider}-turn-${++turns}` } = {}) {
      const add = (item) => agent.add(item, turnId ?? undefined);
      const turn = {
        add,
        announce: () => emit("agent.turn_started", { agent: info, turnId }),
        permit: () => emit("agent.permission_resolved", { agent: info, requestId: "1", resolution: {} }),
        async call(name, detail, work, callId = randomUUID()) {
          const row = (status) =>
            add({ type: "tool_call", callId, name, status, error: null, detail: lossy(detail) });
          row("running");
          await work();
          row("completed");
          await sleep(TICK_MS);
        },
        edit: (filePath, oldString, newString) =>
          turn.call("Edit", { type: "edit", filePath: project.at(filePath), oldString, newString }, () =>
            project.write({ [filePath]: project.read(filePath).replace(oldString, () => newString) }),
          ),
        write: (filePath, content) =>
          turn.call("Write", { type: "write", filePath: project.at(filePath), content }, () =>
            project.write({ [filePath]: content }),
          ),
        shell: (command) => turn.call("Bash", { type: "shell", command }, () => execSync(command, { cwd })),
        end(more) {
          add({ type: "assistant_message", text: "Done." });
          agent.status = "idle";
          return emit("agent.turn_ended", {
            agent: info,
            turnId,
            outcome: { kind: "completed" },
            timeline: [],
            ...more,
          });
        },
      };
      await sleep(TICK_MS);
      agent.status = "running";
      add({ type: "user_message", text: prompt });
      if (!late) await turn.announce();
      await sleep(TICK_MS);
      return turn;
    },

    async turn(prompt, script, options) {
      const turn = await agent.begin(prompt, options);
      await script(turn);
      await turn.end(options?.ending);
    },
  };
  return agent;
}
