export type Locale = "en" | "zh";

/** The locale for a language tag such as `zh-CN`. */
export function localeOf(tag: string | undefined): Locale {
  return tag?.toLowerCase().startsWith("zh") ? "zh" : "en";
}
