/** 1,234. `toLocaleString` would first load locale data, for which the first paint cannot wait. */
export const grouped = (count: number): string => String(count).replace(/\B(?=(\d{3})+$)/g, ",");
