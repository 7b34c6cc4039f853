import assert from "node:assert/strict";
import { chmodSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { createProject, post } from "../support/review-project.mjs";

const options = { skip: process.platform === "win32" && "the editors are shell scripts" };
const ODD = "-c $(touch ran) `touch ran`; 'x\".txt";

/** A project whose `my tools` folder holds editors that write down their arguments. */
async function projectWith(t, editor) {
  const script = '#!/bin/sh\nprintf "%s\\n" "$@" > args.tmp && mv args.tmp args\n';
  const project = createProject(t, { "my tools/code": script, "my tools/vim": script, "gone.txt": "x\n" });
  for (const name of ["code", "vim"]) chmodSync(join(project.root, "my tools", name), 0o755);
  await project.turn("Work", { [ODD]: "new\n", "gone.txt": undefined });
  Object.assign(project.env, { VISUAL: "", EDITOR: editor.replace("TOOLS", join(project.root, "my tools")) });
  const { url } = await project.review();
  return { project, open: (request) => post(url, "/open", request) };
}

test("the editor gets its own options, the line, and the path as one argument", options, async (t) => {
  const { project, open } = await projectWith(t, '"TOOLS/code" --wait');
  assert.deepEqual(await open({ path: ODD, line: 7 }), { inTerminal: false });
  assert.equal(await project.written("args"), `--wait\n--goto\n${join(project.root, ODD)}:7\n`);
  assert.equal(project.read("ran"), undefined);
});

test("only files of the history are opened, and only at a line", options, async (t) => {
  const { project, open } = await projectWith(t, '"TOOLS/code"');
  await assert.rejects(open({ path: "my tools/vim" }), /not in the history/);
  await assert.rejects(open({ path: "gone.txt" }), /no longer a file/);
  await assert.rejects(open({ path: ODD, line: "!touch ran" }), /whole number/);
  assert.equal(project.read("args"), undefined);
});

for (const [editor, message] of [
  ["", /Set \$VISUAL or \$EDITOR/],
  ['"TOOLS/zed"', /Cannot start .*zed/],
  ['"TOOLS/vim"', /no terminal to run vim in/],
]) {
  test(`with EDITOR=${editor} the page is told why nothing opens`, options, async (t) => {
    const { open } = await projectWith(t, editor);
    await assert.rejects(open({ path: ODD }), message);
  });
}
