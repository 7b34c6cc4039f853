/** Opens files in the editor that $VISUAL or $EDITOR names. A path is one argument, and meets no shell. */
import { once } from "node:events";
import { win32 } from "node:path";
import { messageOf } from "../errors.js";

/** These have a window of their own. Any other gets the terminal, as it does from git. */
const WINDOWED =
  /^(code(-insiders)?|codium|cursor|windsurf|subl|zed|idea|webstorm|pycharm|goland|kate|gedit|[gm]vim|mate|open|notepad(\+\+)?)$/;

/** How editors are told the line. Any other gets the file alone. */
const AT_LINE: [editors: RegExp, args: (file: string, line: number) => string[]][] = [
  [/^(code(-insiders)?|codium|cursor|windsurf)$/, (file, line) => ["--goto", `${file}:${line}`]],
  [/^(subl|zed|hx)$/, (file, line) => [`${file}:${line}`]],
  [/^(idea|webstorm|pycharm|goland|kate)$/, (file, line) => ["--line", `${line}`, file]],
  [/^(vi|[gmn]?vim|nano|micro|kak|emacs(client)?|gedit)$/, (file, line) => [`+${line}`, file]],
];

let terminalIsTaken = false;

/** `file` is absolute, so that no editor takes it for an option. */
export async function openInEditor(file: string, line: number): Promise<{ inTerminal: boolean }> {
  const { default: spawn } = await import("cross-spawn");
  const { parseArgsStringToArgv } = await import("string-argv");
  const [command, ...options] = parseArgsStringToArgv(process.env.VISUAL || process.env.EDITOR || "");
  if (!command) throw new Error("Set $VISUAL or $EDITOR to your editor, and run turnback review again.");
  const { name } = win32.parse(command.toLowerCase());
  const inTerminal = !WINDOWED.test(name);
  if (inTerminal && !process.stdin.isTTY)
    throw new Error(`turnback review has no terminal to run ${name} in.`);
  if (inTerminal && terminalIsTaken)
    throw new Error(`Close ${name} first. It has the terminal of turnback review.`);

  const place = AT_LINE.find(([editors]) => editors.test(name))?.[1](file, line) ?? [file];
  // A window, and what is unsaved in it, must outlive the Ctrl+C that ends the review.
  const editor = spawn(
    command,
    [...options, ...place],
    inTerminal ? { stdio: "inherit" } : { stdio: "ignore", detached: true },
  );
  // On Windows a missing command is reported only after its shell has started, which must not end the review.
  editor.on("error", () => {});
  if (inTerminal) {
    terminalIsTaken = true;
    editor.on("close", () => (terminalIsTaken = false));
  } else editor.unref();
  await once(editor, "spawn").catch((cause) => {
    throw new Error(`Cannot start ${command}: ${messageOf(cause)}`, { cause });
  });
  return { inTerminal };
}
