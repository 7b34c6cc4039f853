import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { scenarios } from "turnback/conformance";
import { sdkHost } from "../support/sdk-host.mjs";

for (const resident of [false, true]) {
  describe(resident ? "with watchers" : "with scans", () => {
    for (const { name, run } of scenarios) {
      test(name, () => run((root, home) => sdkHost(root, home, { resident })));
    }
  });
}

test("the suite fails a host that does not report shell calls", async () => {
  const blind = (root, home) => ({ ...sdkHost(root, home), beginCall: async () => async () => {} });
  const { run } = scenarios.find(({ name }) => name.startsWith("a shell command's"));
  await assert.rejects(run(blind), assert.AssertionError);
});
