/** The parts of DSH that both halves of the plugin use, as 0.1.0-rc.8 declares them. */

export type Dispose = () => unknown;

/** A Cordis context. `get` gives a service if the host has it; only injected ones are properties. */
export interface Context<Services> {
  get<Name extends keyof Services>(name: Name): Services[Name] | undefined;
  /** Runs `use` whenever these services are there, which may be never. */
  inject<Name extends keyof Services>(
    names: Name[],
    use: (scope: Context<Services> & Pick<Services, Name>) => void,
  ): unknown;
  /** Ties what `start` returns to the plugin's unloading. */
  effect(start: () => Dispose): unknown;
}

/** One line of a session's log. */
export interface SessionEvent {
  type: string;
  seq: number;
  time: number;
  surfaceOp?: unknown;
  data: {
    turn?: number;
    step?: number;
    callId?: string;
    subCallId?: string;
    name?: string;
    mode?: string;
    cwd?: string;
    reason?: { kind: string };
  };
}

export interface SessionHeader {
  id: string;
  createdAt: number;
  /** Where it began. */
  cwd?: string;
  /** The session that this one was forked from or, for a subagent, started by. */
  parentSession?: string;
  /** It begins with copies of another session's events. */
  isSeeded?: boolean;
  origin?: "subagent";
}
