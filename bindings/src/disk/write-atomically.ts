import type { sync } from "write-file-atomic";

/** The library is loaded only here, since that takes a hook several milliseconds and most write nothing. */
export const writeAtomically: typeof sync = (...args) =>
  (require("write-file-atomic") as { sync: typeof sync }).sync(...args);
