import { test } from "node:test";

/** A test of steps that share a window, each building on the last. One that fails leaves a screenshot. */
export function story(name, tell) {
  test(name, (t) =>
    tell(t, (title, view, act) =>
      t.test(title, () =>
        act().catch(async (error) => {
          await view.screenshot(`failed-${title.replace(/\W+/g, "-").slice(0, 30)}`);
          throw error;
        }),
      ),
    ),
  );
}
