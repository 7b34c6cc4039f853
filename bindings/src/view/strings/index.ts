import { en } from "./en.js";
import type { Locale } from "./locale.js";
import { zh } from "./zh.js";

export * from "./locale.js";
export type Strings = typeof en;

export const STRINGS: Record<Locale, Strings> = { en, zh };
