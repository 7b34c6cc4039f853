/** 1,234. The first use of `toLocaleString` loads locale data, which most pages can then do without. */
export const grouped = (count: number): string => (count < 1000 ? String(count) : count.toLocaleString("en"));
