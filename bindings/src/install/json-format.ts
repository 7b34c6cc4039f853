import { isDeepStrictEqual } from "node:util";
import {
  createScanner,
  getNodeValue,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from "jsonc-parser";
import { type Format, isTable } from "./settings-file.js";

/**
 * JSON, with any comments. The library only finds the places: its own editor lays out the neighbouring
 * lines anew, and drops their comments when it removes a value.
 */
export const json: Format = {
  parse: (text) => (text.trim() ? plainValue(treeOf(text)) : {}),
  patch(original, value) {
    let text = original.trim() ? original : "{}\n";
    const layout = { indent: /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ", eol: /\r?\n/.exec(text)?.[0] ?? "\n" };
    for (
      let next: string | undefined = text;
      next !== undefined;
      next = new Editor(text, layout).step(treeOf(text), value)
    ) {
      text = next;
    }
    return text;
  },
};

function treeOf(text: string): Node {
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { allowTrailingComma: true });
  const [first] = errors;
  if (tree && !first) return tree;
  const line = text.slice(0, first?.offset).split("\n").length;
  throw new Error(`${first ? printParseErrorCode(first.error) : "no value"} at line ${line}`);
}

const plainValue = (node: Node): unknown => structuredClone(getNodeValue(node));
const endOf = (node: Node): number => node.offset + node.length;

/** Each method gives the text after one edit. */
class Editor {
  constructor(
    private readonly text: string,
    private readonly layout: { indent: string; eol: string },
  ) {}

  /** The first edit that brings `node` nearer to `wanted`; nothing once they are equal. */
  step(node: Node, wanted: unknown): string | undefined {
    if (isDeepStrictEqual(plainValue(node), structuredClone(wanted))) return undefined;
    const children = node.children ?? [];
    if (node.type === "object" && isTable(wanted)) {
      // Of keys that repeat, the last counts.
      const properties = new Map<string, Node>(children.map((child) => [child.children?.[0]?.value, child]));
      for (const [key, property] of properties) {
        const edited = Object.hasOwn(wanted, key)
          ? this.step(property.children?.[1] as Node, wanted[key])
          : this.remove(node, property);
        if (edited !== undefined) return edited;
      }
      const key = Object.keys(wanted).find((name) => !properties.has(name));
      return key === undefined ? undefined : this.append(node, `${JSON.stringify(key)}: `, wanted[key]);
    }
    if (node.type === "array" && Array.isArray(wanted)) {
      const index = children.findIndex(
        (child, at) => !isDeepStrictEqual(plainValue(child), structuredClone(wanted[at])),
      );
      const child = children[index];
      if (!child) return this.append(node, "", wanted[children.length]);
      return children.length > wanted.length ? this.remove(node, child) : this.step(child, wanted[index]);
    }
    return this.splice(node.offset, endOf(node), this.spell(wanted, this.marginAt(node.offset)));
  }

  private splice(start: number, end: number, insert: string, text = this.text): string {
    return text.slice(0, start) + insert + text.slice(end);
  }

  /** The line break and indentation of the line that holds `offset`. */
  private marginAt(offset: number): string {
    const line = this.text.slice(this.text.lastIndexOf("\n", offset) + 1, offset);
    return this.layout.eol + line.slice(0, line.length - line.trimStart().length);
  }

  private spell(value: unknown, margin: string): string {
    return JSON.stringify(value, null, this.layout.indent).replaceAll("\n", margin);
  }

  private spaceBefore(offset: number): number {
    return this.text.slice(0, offset).trimEnd().length;
  }

  private commaAfter(node: Node): number | undefined {
    const scanner = createScanner(this.text, true);
    scanner.setPosition(endOf(node));
    scanner.scan();
    return this.text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined;
  }

  private append(parent: Node, label: string, value: unknown): string {
    const last = parent.children?.at(-1);
    const close = endOf(parent) - 1;
    const at = this.spaceBefore(close);
    const outer = this.marginAt(parent.offset);
    const isOneLine = !this.text.slice(parent.offset, close).includes("\n");
    const margin = last ? this.marginAt(last.offset) : outer + this.layout.indent;
    const item =
      last && isOneLine ? ` ${label}${JSON.stringify(value)}` : margin + label + this.spell(value, margin);
    if (!last) return this.splice(at, at, isOneLine ? item + outer : item);
    if (this.commaAfter(last)) return this.splice(at, at, `${item},`);
    return this.splice(endOf(last), endOf(last), ",", this.splice(at, at, item));
  }

  private remove(parent: Node, child: Node): string {
    const siblings = parent.children ?? [];
    const comma = this.commaAfter(child);
    const start = this.spaceBefore(child.offset);
    const rest = (comma ? this.splice(comma, comma + 1, "") : this.text).slice(endOf(child));
    if (siblings.length === 1 && start === parent.offset + 1 && /^\s*[\]}]/.test(rest)) {
      return this.text.slice(0, start) + rest.trimStart();
    }
    // What follows on the same line must not slide into a comment on the line above.
    const keepsBreak = this.text.slice(start, child.offset).includes("\n") && !/^[ \t]*\r?\n/.test(rest);
    const text = this.text.slice(0, keepsBreak ? child.offset : start) + rest;
    const previous = siblings[siblings.indexOf(child) - 1];
    const spare = comma || !previous ? undefined : this.commaAfter(previous);
    return spare ? this.splice(spare, spare + 1, "", text) : text;
  }
}
