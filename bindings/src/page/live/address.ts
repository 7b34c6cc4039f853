/** The page's token and turn are in its address's fragment, which reaches no server and no log. */
type Name = "token" | "ticket" | "turn";

const fragment = () => new URLSearchParams(location.hash.slice(1));

export const readAddress = (name: Name): string | null => fragment().get(name);

export function writeAddress(name: Name, value: string | undefined): void {
  const next = fragment();
  if (value === undefined) next.delete(name);
  else next.set(name, value);
  history.replaceState(null, "", `#${next}`);
}
