/** Controls, and the marks that hide or reorder code. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what it looks for
export const INVISIBLE = /([\0-\x08\x0a-\x1f\x7f-\x9f\u200b\u2028-\u202e\u2066-\u2069\ufeff])/;

export const codePoint = (mark: string) =>
  `U+${mark.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}`;

/** Spells out characters that would otherwise disguise a name. */
export function reveal(text: string): string {
  return text
    .split(INVISIBLE)
    .map((part, index) => (index % 2 ? `‹${codePoint(part)}›` : part))
    .join("");
}

/** The same for code, whose line breaks and tabs stay. */
export const revealLines = (text: string): string => text.replace(/[^\n\t]+/g, reveal);
