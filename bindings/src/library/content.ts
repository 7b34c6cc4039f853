/** A text, as a string or as the bytes of its file. */
export type Content = string | Uint8Array;
/** A result comes back as a string only if every input was one. */
export type Like<Inputs extends Content> = [Inputs] extends [string] ? string : Uint8Array;

const MAX_LENGTH = 256 * 2 ** 20;
const LONE_SURROGATE = /(\p{Surrogate})/u;
const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

const kindOf = (value: unknown) => Object.prototype.toString.call(value).slice(8, -1);

export function checkContent(name: string, value: Content): void {
  // By its tag, since an array from another frame or `vm` context fails `instanceof`.
  if (typeof value !== "string" && kindOf(value) !== "Uint8Array") {
    throw new TypeError(`\`${name}\` must be a string or a Uint8Array, not ${kindOf(value)}`);
  }
  checkLength(name, value, MAX_LENGTH);
}

export function checkString(name: string, value: string, limit = MAX_LENGTH): void {
  if (typeof value !== "string") throw new TypeError(`\`${name}\` must be a string, not ${kindOf(value)}`);
  checkLength(name, value, limit);
}

/** For strings that the module reads as Unicode, which would silently lose a lone surrogate. */
export function checkUnicode(name: string, value: string): string {
  checkString(name, value);
  if (!value.isWellFormed()) throw new TypeError(`\`${name}\` holds a lone surrogate`);
  return value;
}

function checkLength(name: string, { length }: Content, limit: number): void {
  if (length > limit) throw new RangeError(`\`${name}\` is ${length} long, over the limit of ${limit}`);
}

/** Writes UTF-8, with a lone surrogate as the three bytes of its own code, and gives the length. */
export function writeUtf8(text: string, room: Uint8Array): number {
  if (text.isWellFormed()) return encoder.encodeInto(text, room).written;
  let length = 0;
  for (const [index, part] of text.split(LONE_SURROGATE).entries()) {
    const { written } = encoder.encodeInto(part, room.subarray(length));
    const code = part.charCodeAt(0);
    if (index % 2 === 1) room.set([0xed, 0x80 | ((code >> 6) & 0x3f), 0x80 | (code & 0x3f)], length);
    length += written;
  }
  return length;
}

export const maxBytes = (content: Content) => content.length * (typeof content === "string" ? 3 : 1);

export function toBytes(name: string, content: Content): Uint8Array {
  checkContent(name, content);
  if (typeof content !== "string") return content;
  if (content.isWellFormed()) return encoder.encode(content);
  const room = new Uint8Array(maxBytes(content));
  return room.subarray(0, writeUtf8(content, room));
}

/** Undoes `toBytes`, for a result made of whole lines of these inputs. */
export function like<Inputs extends Content>(inputs: Inputs[], bytes: Uint8Array): Like<Inputs> {
  return (inputs.every((input) => typeof input === "string") ? readUtf8(bytes) : bytes) as Like<Inputs>;
}

function readUtf8(bytes: Uint8Array): string {
  let text = "";
  let start = 0;
  for (let at = bytes.indexOf(0xed); at >= 0; at = bytes.indexOf(0xed, at + 1)) {
    const [second, third] = [bytes[at + 1] ?? 0, bytes[at + 2] ?? 0];
    if (second < 0xa0) continue;
    text += decoder.decode(bytes.subarray(start, at));
    text += String.fromCharCode(0xd000 | ((second & 0x3f) << 6) | (third & 0x3f));
    start = at + 3;
  }
  return text + decoder.decode(bytes.subarray(start));
}
