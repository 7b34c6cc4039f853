/** A name that is not UTF-8 crosses into the engine with one private-use character for each high byte. */
import { isUtf8 } from "node:buffer";

const RAW_BYTE = 0x10fe00;
const RAW_BYTES = /([\u{10fe80}-\u{10feff}])/u;

export function spellName(raw: Buffer): string {
  if (isUtf8(raw)) return raw.toString();
  return String.fromCodePoint(...Array.from(raw, (byte) => (byte < 0x80 ? byte : RAW_BYTE + byte)));
}

/** A path from the engine, as `node:fs` takes it. */
export function native(path: string): string | Buffer {
  if (!path.includes("\udbff")) return path;
  const toBytes = (piece: string, index: number): Buffer =>
    index % 2 ? Buffer.of((piece.codePointAt(0) as number) - RAW_BYTE) : Buffer.from(piece);
  return Buffer.concat(path.split(RAW_BYTES).map(toBytes));
}
