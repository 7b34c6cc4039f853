/** Sends each session's events to the workspace that it works in, as part of the turn that it works for. */
import type { Action, Recorded, Workspace } from "turnback/host";
import type { OpenTurn, OpenTurns } from "./open-turns.js";
import type { Places } from "./places.js";
import { quietly, warn } from "./quietly.js";
import type { Session } from "./services.js";

interface Turn {
  key: string;
  prompt: string;
  /** By root. A session that moves to another repository has a part of its turn in each. */
  parts: Map<string, OpenTurn>;
  /** The latest event on its way to the recorder. */
  sending?: Promise<unknown>;
}

export const isSubagent = ({ header }: Session): boolean => header.origin === "subagent";

export class Turns {
  /** A subagent's is the one that its parent was in when it set to work. */
  private readonly current = new Map<string, Turn | undefined>();

  constructor(
    private readonly places: Places,
    private readonly open: OpenTurns,
  ) {}

  begin(session: Session, key: string): void {
    const { id, parentSession = "" } = session.header;
    const own: Turn = { key, prompt: "", parts: new Map() };
    this.current.set(id, isSubagent(session) ? this.current.get(parentSession) : own);
  }

  send(session: Session, action: Action): Promise<Recorded | undefined> {
    const { id } = session.header;
    const [turn, at] = [this.current.get(id), Date.now()];
    if (turn && action.kind === "turnStart") turn.prompt = action.prompt;
    const sending = quietly(async () => {
      await this.open.recovered;
      const { owner, cwd, workspace } = await this.places.of(id);
      if (!workspace) return undefined;
      const event = { agent: "dsh", session: owner.id, turn: turn?.key };
      if (turn && !isSubagent(session) && action.kind !== "sessionStart")
        await this.enter(turn, workspace, event, action);
      const subagent = isSubagent(session) ? id : undefined;
      const recorded = await workspace.record({ ...event, subagent, cwd, action }, at);
      if (recorded.warning) warn(recorded.warning);
      return recorded;
    });
    if (turn && !isSubagent(session)) turn.sending = sending;
    return sending;
  }

  private async enter(turn: Turn, workspace: Workspace, event: Omit<OpenTurn, "root">, next: Action) {
    const { root } = workspace;
    if (turn.parts.has(root)) return;
    const part = { ...event, root };
    turn.parts.set(root, part);
    await quietly(() => this.open.add(part));
    if (next.kind !== "turnStart")
      await workspace.record({ ...event, action: { kind: "turnStart", prompt: turn.prompt } });
  }

  async end({ header }: Session, interrupted: boolean): Promise<void> {
    const [turn, at] = [this.current.get(header.id), Date.now()];
    await turn?.sending;
    for (const part of turn?.parts.values() ?? []) await quietly(() => this.open.end(part, interrupted, at));
  }
}
