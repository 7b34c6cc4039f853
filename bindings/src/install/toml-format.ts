import { parse, patch } from "@decimalturn/toml-patch";
import { messageOf } from "../errors.js";
import type { Format } from "./settings-file.js";

export const toml: Format = {
  parse(text) {
    try {
      return parse(text);
    } catch (error) {
      // The lines between the place and the cause quote the file.
      throw new Error(messageOf(error).replace(/\n.*\n/s, " "));
    }
  },
  patch(text, value) {
    const lineEnd = /\r?\n/.exec(text)?.[0] ?? "\n";
    return withOriginalEnds(text, patch(text.replace(/\r?\n/g, lineEnd), value));
  },
};

/** The library trims every line and ends all alike, so those above and below the change are put back. */
function withOriginalEnds(original: string, patched: string): string {
  const [old, made] = [original.split(/(?<=\n)/), patched.split(/(?<=\n)/)];
  const bare = (line = ""): string => line.trimEnd() + (line.endsWith("\n") ? "\n" : "");
  const most = Math.min(old.length, made.length);
  let [head, tail] = [0, 0];
  while (head < most && bare(old[head]) === bare(made[head])) head++;
  while (head + tail < most && bare(old.at(-1 - tail)) === bare(made.at(-1 - tail))) tail++;
  return old.toSpliced(head, old.length - head - tail, ...made.slice(head, made.length - tail)).join("");
}
