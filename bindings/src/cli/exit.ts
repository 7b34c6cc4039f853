export const REFUSED = 1;
export const FAILED = 2;

/** A sound request that cannot be met as things stand. Nothing was written. */
export class Refusal extends Error {}
