/** Runs checks one after another, while no one waits. One that has not begun yet stands for any asked later. */
export class Background {
  private last: Promise<void> = Promise.resolve();
  private queued: { thorough: boolean } | undefined;

  /** `check` must not reject. */
  constructor(private readonly check: (thorough: boolean) => Promise<void>) {}

  ask(thorough: boolean): void {
    if (this.queued) {
      this.queued.thorough ||= thorough;
      return;
    }
    const queued = { thorough };
    this.queued = queued;
    this.last = this.last.then(() => {
      this.queued = undefined;
      return this.check(queued.thorough);
    });
  }

  /** Resolves once all that was asked so far is done. */
  idle(): Promise<void> {
    return this.last;
  }
}
