import type { VersionHost } from "../../../generated/page.js";
import type { Pair, ReviewService, State } from "../../protocol.js";
import { comparisons, engine, toBase64 } from "./engine.js";

export function memoryVersions(): VersionHost {
  const stored = new Map<string, Uint8Array>();
  return {
    read: (hash) => stored.get(hash),
    offer(bytes) {
      const hash = engine.hashOf(bytes);
      stored.set(hash, bytes);
      return hash;
    },
  };
}

export const fileState = (versions: VersionHost, bytes: Uint8Array): State => ({
  kind: "file",
  hash: versions.offer(bytes),
  mode: 0o644,
});

/** The service's methods that need only versions, and the two states of each change. */
export function readerOf(
  versions: VersionHost,
  sidesOfChange: (id: string) => { before: State; after: State } | undefined,
): Pick<ReviewService, "rows" | "content"> {
  function sidesOf(pair: Pair) {
    const sides = "change" in pair ? sidesOfChange(pair.change) : pair;
    if (!sides) throw new Error("That change is not in this page.");
    return sides;
  }
  return {
    async rows({ pair, ...request }) {
      const { before, after } = sidesOf(pair);
      return engine.rowsBetween(before, after, request, versions, comparisons);
    },
    async content({ pair, side, as, limit }) {
      const bytes = engine.bytesOf(sidesOf(pair)[side], versions)?.subarray(0, limit);
      if (!bytes) throw new Error("That version is not in this page.");
      return as === "base64" ? toBase64(bytes) : engine.textOf(bytes);
    },
  };
}
