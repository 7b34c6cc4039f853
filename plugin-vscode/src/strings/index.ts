import { localeOf, STRINGS } from "turnback/view";
import { env } from "vscode";
import { en } from "./en.js";
import { zh } from "./zh.js";

const locale = localeOf(env.language);

/** The words that all of Turnback's views share, and under `editor` those that only this one needs. */
export const t = { ...STRINGS[locale], editor: { en, zh }[locale] };
