/** The page's token and scope are in its address's fragment, which reaches no server and no log. */
import type { Scope } from "../../protocol.js";

type Name = "token" | "ticket" | "turn" | "session" | "call";

const fragment = () => new URLSearchParams(location.hash.slice(1));

export const readAddress = (name: Name): string | null => fragment().get(name);

export function writeAddress(values: Partial<Record<Name, string>>): void {
  const next = fragment();
  for (const [name, value] of Object.entries(values)) {
    if (value === undefined) next.delete(name);
    else next.set(name, value);
  }
  history.replaceState(null, "", `#${next}`);
}

/** Nothing stands for all that is pending. */
export function readScope(): Scope | undefined {
  const [turn, session, key] = [Number(readAddress("turn")), readAddress("session"), readAddress("call")];
  if (turn) return { kind: "turn", turn };
  if (!session) return undefined;
  return key ? { kind: "call", session, key } : { kind: "session", session };
}

export function writeScope(scope: Scope | undefined): void {
  writeAddress({
    turn: scope?.kind === "turn" ? String(scope.turn) : undefined,
    session: scope?.kind === "session" || scope?.kind === "call" ? scope.session : undefined,
    call: scope?.kind === "call" ? scope.key : undefined,
  });
}
