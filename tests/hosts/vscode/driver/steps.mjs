import { test } from "node:test";

/** A test of steps that share a window. Each builds on the last, so the first failure ends it, with a picture. */
export function story(name, tell) {
  test(name, async (t) => {
    let failed = false;
    await tell(t, (title, view, act) =>
      t.test(title, { skip: failed && !process.env.GO_ON }, async () => {
        try {
          await act();
        } catch (error) {
          failed = true;
          await view.screenshot(
            process.env.GO_ON ? `failure-${title.slice(0, 12).replace(/\W/g, "_")}` : "failure",
          );
          throw error;
        }
      }),
    );
  });
}
