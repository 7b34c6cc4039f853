import type { Counts } from "../protocol.js";

const STYLES = {
  bold: [1, 22],
  dim: [2, 22],
  inverse: [7, 27],
  red: [31, 39],
  green: [32, 39],
  yellow: [33, 39],
  cyan: [36, 39],
};

/** Control characters, and the marks that reorder text on screen. */
const UNSAFE = /[^\P{Cc}\t]|[\u202a-\u202e\u2066-\u2069\u2028\u2029]/gu;

/** Makes a name, prompt or line of a file safe to print on one line. */
export function plain(text: string): string {
  return text.replace(UNSAFE, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

export function paint(style: keyof typeof STYLES, text: string): string {
  const [on, off] = STYLES[style];
  return process.stdout.isTTY && process.stdout.hasColors() && text ? `\x1b[${on}m${text}\x1b[${off}m` : text;
}

export function print(...lines: string[]): void {
  process.stdout.write(`${lines.join("\n")}\n`);
}

/** JSON escapes only the first block of control characters itself. */
export function printJson(value: unknown): void {
  print(JSON.stringify(value, null, 2).split("\n").map(plain).join("\n"));
}

export function warn(message: string): void {
  process.stderr.write(`turnback: ${plain(message)}\n`);
}

export function countsText({ added, removed, approximate }: Counts): string {
  const about = approximate ? "~" : "";
  return `${paint("green", `+${about}${added}`)} ${paint("red", `−${about}${removed}`)}`;
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

export function mebibytes(bytes: number): string {
  return `${(bytes / 2 ** 20).toFixed(1)} MiB`;
}

export function canAsk(): boolean {
  return process.stdin.isTTY && process.stdout.isTTY;
}

/** Waits for one key. */
export function askKey(question: string): Promise<string> {
  process.stdout.write(question);
  process.stdin.setRawMode(true);
  return new Promise((resolve) => {
    process.stdin.resume().once("data", (data) => {
      process.stdin.setRawMode(false).pause();
      print("");
      resolve(data.toString().toLowerCase());
    });
  });
}

/** Draws a bar on stderr once the work has lasted long enough to wonder about. */
export function progressBar(label: string): (done: number, total: number) => void {
  const WIDTH = 24;
  let nextDraw = Date.now() + 300;
  let isShown = false;
  return (done, total) => {
    if (done >= total && isShown) process.stderr.write("\r\x1b[K");
    if (done >= total || !process.stderr.isTTY || Date.now() < nextDraw) return;
    [nextDraw, isShown] = [Date.now() + 80, true];
    const bar = "█".repeat(Math.round((WIDTH * done) / total)).padEnd(WIDTH, "░");
    process.stderr.write(`\r${label} ${bar} ${done} of ${total}\x1b[K`);
  };
}
