/** A turn's lines are still its own once they have been formatted, moved or converted. */
import assert from "node:assert/strict";
import { readFileSync, rmSync } from "node:fs";
import { test } from "node:test";
import { history } from "../support/history.mjs";

const [A, TABBED_A] = ["function a() {\n  x();\n}\n", "function a() {\n\tx();\n}\n"];
const [B, TABBED_B] = ["function b(){return 1}\n", "function b() {\n\treturn 1;\n}\n"];

for (const [what, now] of Object.entries({
  "a formatter has left only braces as they were": TABBED_A + TABBED_B,
  "it was moved and formatted": TABBED_B + TABBED_A,
})) {
  test(`a function stays pending, and comes out, when ${what}`, (t) => {
    const project = history(t, "a.js", [A, A + B]);
    project.write({ "a.js": now });
    assert.equal(project.statuses(), "pending");
    project.expect(0, "undo 1", TABBED_A);
    project.expect(0, "redo", now);
  });
}

test("a file is followed through a rename and a formatter in one step", (t) => {
  const text = (indent, quote, last) =>
    `function a() {\n${["one", "two", "three", last].map((word) => `${indent}say(${quote}${word}${quote});\n`).join("")}}\n`;
  const project = history(t, "a.js", [text("  ", "'", "four"), text("  ", "'", "five")]);
  rmSync(project.at("a.js"));
  project.write({ "b.js": text("\t", '"', "five") });
  project.cli(["run", "--", "true"]);
  project.expect(0, "undo 1");
  assert.equal(project.read("b.js").replaceAll("'", '"'), text("\t", '"', "four"));
});

const hex = (text) => Buffer.from(text, "hex");
for (const [name, [first, last, firstBytes, lastBytes]] of Object.entries({
  "Windows-1252": ["café", "naïve", hex("636166e9"), hex("6e61ef7665")],
  GBK: ["你好", "世界", hex("c4e3bac3"), hex("cac0bde7")],
})) {
  const utf8 = (...own) => Buffer.from(`${own.join("\n")}\n`);
  const legacy = (...own) => Buffer.concat(own.flatMap((line) => [Buffer.from(line), Buffer.from("\n")]));
  const [whole, shorter] = [legacy(firstBytes, "b", lastBytes), legacy("b", lastBytes)];
  const cases = {
    [`a removed line comes back as UTF-8 in a file converted from ${name}`]: [
      [whole, shorter, utf8("b", last)],
      utf8(first, "b", last),
    ],
    [`an added line comes out of a file converted from ${name}`]: [
      [shorter, whole, utf8(first, "b", last)],
      utf8("b", last),
    ],
    [`a removed line comes back as ${name} in a file converted to that`]: [
      [utf8(first, "b", last), utf8("b", last), shorter],
      whole,
    ],
  };
  for (const [title, [[before, after, converted], expected]] of Object.entries(cases)) {
    test(title, (t) => {
      const project = history(t, "a.txt", [before, after]);
      project.write({ "a.txt": converted });
      project.expect(0, "undo 1");
      assert.deepEqual(readFileSync(project.at("a.txt")), expected);
    });
  }
}

test("a line that went to another file with its function is a conflict until it is taken out there", (t) => {
  const save = (own) => `function save(row) {\n${own}  write(row);\n}\n`;
  const project = history(t, "a.js", [save("") + A, save("  check(row);\n") + A]);
  project.cli(["run", "--", "/bin/sh", "-c", "head -4 a.js > b.js; tail -3 a.js > c; mv c a.js"]);
  assert.equal(project.statuses(), "pending pending");
  assert.match(project.expect(1, "undo 1", A), /moved to b\.js by turn 2/);
  project.write({ "b.js": save("") });
  project.expect(0, "undo 1", A);
  assert.equal(project.statuses(), "undone pending");
});

test("so are a short line and a removed one, wherever the function goes from there", (t) => {
  const above = "def keep(db):\n    db.ping()\n    db.check_health()\n\n";
  const save = (first, last) => `def save(db, row):\n${first}    insert_checked(db, row)\n${last}`;
  for (const [before, after] of [
    [save("", ""), save("    lock(db)\n", "")],
    [save("", "    db.commit()\n"), save("", "")],
  ]) {
    const project = history(t, "a.py", [above + before, above + after]);
    project.run("tail -n +5 a.py > b.py; head -3 a.py > c; mv c a.py");
    project.run("mv b.py c.py");
    project.run("cat c.py > d.py; echo pass > c.py");
    assert.match(project.expect(1, "undo 1", above.slice(0, -1)), /moved to d\.py/);
    assert.match(project.statuses(), /^pending/);
  }
});
