import { parse, type TokenType } from "sugar-high/core";
import { lang, languages } from "sugar-high/lang";
import type { Line } from "../protocol.js";
import { codePoint, INVISIBLE } from "./invisible.js";
import { splitPath } from "./paths.js";

export type TokenKind = "plain" | "keyword" | "string" | "constant" | "name" | "comment" | "invisible";

/** A stretch of a line that looks the same throughout. */
export interface Token {
  text: string;
  kind: TokenKind;
  /** Part of a changed word. */
  changed: boolean;
}

/** The kind of each stretch of one line, with the offset at which it ends. */
export type Syntax = [end: number, kind: TokenKind][];

const KINDS: Partial<Record<TokenType, TokenKind>> = {
  keyword: "keyword",
  string: "string",
  class: "constant",
  property: "name",
  entity: "name",
  comment: "comment",
};

/** Longer lines are minified or data: colour would cost thousands of nodes and help nobody. */
const LONGEST_COLOURED = 500;

/** The syntax of successive lines of a file. Empty if its language is not known. */
export function syntaxOf(path: string, lines: string[]): Syntax[] {
  const id = lang(splitPath(path).name.split(".").pop() ?? "");
  const config = id !== "plaintext" && languages.find((language) => language.id === id)?.config;
  if (!config) return [];
  const code = lines.map((line) => (line.length > LONGEST_COLOURED ? "" : line)).join("\n");
  return parse(code, config).lines.map(({ tokens }) => {
    let end = 0;
    return tokens.map(({ type, value }) => {
      end += value.length;
      return [end, KINDS[type] ?? "plain"];
    });
  });
}

/** Cuts a line into tokens. Their text comes from the line alone, so no highlighter can alter it. */
export function tokensOf({ text, words }: Pick<Line, "text" | "words">, syntax: Syntax = []): Token[] {
  const tokens: Token[] = [];
  let [colour, word] = [0, 0];
  for (let at = 0; at < text.length; ) {
    const [colourEnd, kind] = syntax[colour] ?? [text.length, "plain"];
    const { start, count } = words[word] ?? { start: text.length, count: 0 };
    const changed = start <= at;
    const end = Math.min(colourEnd, changed ? start + count : start);
    const last = tokens[tokens.length - 1];
    if (last?.kind === kind && last.changed === changed) last.text += text.slice(at, end);
    else if (end > at) tokens.push({ text: text.slice(at, end), kind, changed });
    if (end >= colourEnd) colour++;
    if (end >= start + count) word++;
    at = Math.max(at, end);
  }
  return INVISIBLE.test(text) ? tokens.flatMap(revealToken) : tokens;
}

function revealToken(token: Token): Token[] {
  return token.text
    .split(INVISIBLE)
    .map(
      (text, index): Token =>
        index % 2 ? { ...token, text: codePoint(text), kind: "invisible" } : { ...token, text },
    )
    .filter(({ text }) => text);
}
