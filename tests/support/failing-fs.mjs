import realFs from "node:fs";

const WRITES = [
  "chmodSync",
  "mkdirSync",
  "renameSync",
  "rmdirSync",
  "symlinkSync",
  "unlinkSync",
  "writeFileSync",
];

/**
 * A file system that can be told to fail at its nth write. A full disk fails once, leaving half a file.
 * After a crash no write goes through any more, as if the process had died there.
 */
export function failingFs() {
  let countdown = 0;
  let kind;
  const faults = {
    fs: { ...realFs },
    hasFired: false,
    arm(nextKind, writes) {
      [kind, countdown, faults.hasFired] = [nextKind, writes, false];
    },
  };
  for (const name of WRITES) {
    faults.fs[name] = (...args) => {
      const firesNow = --countdown === 0;
      if (!firesNow && !(faults.hasFired && kind === "crash")) return realFs[name](...args);
      faults.hasFired = true;
      if (firesNow && name === "writeFileSync")
        realFs.writeFileSync(args[0], args[1].subarray(0, args[1].length >> 1));
      throw Object.assign(new Error("ENOSPC: no space left on device"), { code: "ENOSPC" });
    };
  }
  return faults;
}
