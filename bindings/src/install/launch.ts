import { existsSync, realpathSync } from "node:fs";
import { basename, delimiter, isAbsolute, join } from "node:path";

/** How to start the CLI. Its subcommand follows `args`. */
export interface Launch {
  program: string;
  args: string[];
  env?: Record<string, string>;
}

/** The CLI of this package, on the Node that is running. */
export function ownLaunch(): Launch {
  return { program: lastingNodePath(), args: [join(__dirname, "../bin/turnback.js")] };
}

/** A link on PATH outlives an upgrade that removes the versioned folder behind it; fnm's last one shell. */
function lastingNodePath(): string {
  const links = (process.env.PATH ?? "")
    .split(delimiter)
    .map((folder) => join(folder, basename(process.execPath)));
  const lasts = (link: string): boolean =>
    isAbsolute(link) && !link.includes("fnm_multishells") && existsSync(link);
  return links.find((link) => lasts(link) && realpathSync(link) === process.execPath) ?? process.execPath;
}

/** A command line for sh, bash, zsh and fish alike, or on Windows for PowerShell. */
export function commandLine({ program, args, env = {} }: Launch): string {
  if (process.platform === "win32") {
    const quote = (word: string): string => `'${word.replace(/['\u2018-\u201b]/g, "$&$&")}'`;
    const variables = Object.entries(env).map(([name, value]) => `$env:${name}=${quote(value)}; `);
    return `${variables.join("")}& ${[program, ...args].map(quote).join(" ")}`;
  }
  // Inside quotes, fish reads a backslash as an escape and the others do not.
  const quote = (word: string): string =>
    /^[\w./-]+$/.test(word) ? word : `'${word.replace(/['\\]/g, "'\\$&'")}'`;
  const variables = Object.entries(env).map(([name, value]) => `export ${name}=${quote(value)}; `);
  return `${variables.join("")}${[program, ...args].map(quote).join(" ")}`;
}
