import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { test } from "node:test";
import { createProject, numbered } from "../../support/review-project.mjs";
import { button, fileIn, openPage, shown } from "./pages.mjs";

test("an export shows a session offline, with folds that open and nothing that writes", async (t) => {
  const utf16 = (text) => Buffer.from(`\ufeff${text}`, "utf16le");
  const project = createProject(t, { "a.txt": numbered(50), "b.txt": utf16("旧\r\n") });
  await project.turn("First", { "a.txt": (text) => text.replace("line 50", "fifty") });
  await project.turn("Second", { "b.txt": utf16("新的\r\n") });
  assert.doesNotMatch(project.export().html, /fifty/);

  const page = await openPage(t, project.export("--session").url, { offline: true });
  await shown(fileIn(page, "b.txt").locator("ins"), "新的");
  await button(page, "Review Turn 1").click();
  await fileIn(page, "b.txt").waitFor({ state: "detached" });
  await button(page, "46 unchanged lines").click();
  await shown(page, "line 12");
  await page.getByLabel("Reviewed: a.txt").click();
  await shown(page, "1 / 1 reviewed");
  assert.equal(await page.getByRole("button", { name: /^(Undo|Keep|Restore)/ }).count(), 0);
});

test("an export holds no trace of a private file's contents", async (t) => {
  const secrets = [
    "OLD_TOKEN=hunter2-old\n",
    "NEW_TOKEN=hunter2-new\n",
    "ignored hunter2\n",
    "moved hunter2\n",
    "copied hunter2\n",
  ];
  const [before, after, ignored, moved, copied] = secrets;
  const project = createProject(t, {
    ".gitignore": "local.txt\n",
    ".env": before,
    "server.pem": moved,
    ".env.local": copied,
  });
  await project.turn("Configure", {
    ".env": after,
    "local.txt": ignored,
    "same-as-env.txt": after,
    "same-as-untouched.txt": copied,
    "server.pem": undefined,
    "renamed.txt": moved,
    "public.txt": "for everyone\n",
  });
  const { html, url, output } = project.export();
  assert.match(html, /for everyone/);
  assert.doesNotMatch(html, /hunter2/);
  for (const secret of secrets) {
    for (const trace of [btoa(secret), createHash("sha256").update(secret).digest("hex")])
      assert.ok(!html.includes(trace), secret);
  }
  assert.match(output, /Left out the contents of \.env,/);
  await shown(fileIn(await openPage(t, url), ".env"), "This file is private");
});
