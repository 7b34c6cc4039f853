export const warn = (problem: unknown): void => console.warn("turnback:", problem);

/** A throw in a hook would fail the agent's call, even one that has already written its file. */
export async function quietly<Result>(work: () => Result | Promise<Result>): Promise<Result | undefined> {
  try {
    return await work();
  } catch (error) {
    warn(error);
    return undefined;
  }
}
