import { en } from "./en.js";
import { zh } from "./zh.js";

export type Strings = typeof en;
export type Locale = "en" | "zh";

export const STRINGS: Record<Locale, Strings> = { en, zh };

/** The locale for a language tag such as `zh-CN`. */
export function localeOf(tag: string | undefined): Locale {
  return tag?.toLowerCase().startsWith("zh") ? "zh" : "en";
}
