/** Seeded randomness, so that a failing case comes back. */
export function seeded(seed) {
  let state = seed;
  const below = (limit) => {
    state = (state + 0x9e3779b9) | 0;
    let mixed = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
    mixed = Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97);
    return Math.floor((((mixed ^ (mixed >>> 15)) >>> 0) / 2 ** 32) * limit);
  };
  return {
    below,
    pick: (items) => items[below(items.length)],
    shuffled: (items) =>
      items
        .map((item) => [below(2 ** 32), item])
        .sort((a, b) => a[0] - b[0])
        .map(([, item]) => item),
  };
}
