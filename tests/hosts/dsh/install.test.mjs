import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { REPOSITORY } from "../../support/install.mjs";
import { createHost } from "./driver/host.mjs";
import { write } from "./driver/model.mjs";

test("the manual's way to install without pnpm works", async (t) => {
  const host = await createHost();
  t.after(host.close);
  await host.start();
  await host.stop();
  const manual = readFileSync(join(REPOSITORY, "docs/dsh.md"), "utf8");
  await host.shell(/without pnpm.*?```sh\n(.*?)```/is.exec(manual)[1]);
  await host.start();
  const project = host.project("shop");
  await host.play(await host.session(project), "Write", [write("a.txt", "one\n")]);
  assert.match(await host.cli(project, "diff"), /^\+one$/m);
});
