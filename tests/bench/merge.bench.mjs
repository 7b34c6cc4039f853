import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { diff3Merge } from "node-diff3";
import { merge } from "turnback";
import { generatedMerges } from "../library/merge-cases.mjs";
import { gitMerge } from "../support/git.mjs";
import { seeded } from "../support/random.mjs";
import { edited, linesOf } from "../support/texts.mjs";
import { fileHistories, longSource, RELEASES } from "./releases.mjs";
import { Table } from "./table.mjs";
import { raceOver } from "./timing.mjs";

const random = seeded(1);
const histories = Object.keys(RELEASES)
  .flatMap((name) => fileHistories(name))
  .filter(({ path, versions }) => !path.endsWith(".map") && !versions.some((bytes) => bytes.includes(0)))
  .map(({ versions }) =>
    versions.filter((bytes, index) => index === 0 || !bytes.equals(versions[index - 1])),
  );

// Undoing one release under the next, and under edits that copy the file's own lines.
const underRelease = histories.flatMap((versions) =>
  versions.slice(2).map((latest, index) => [versions[index + 1], latest, versions[index]]),
);
const underEdits = histories
  .filter((versions) => versions.length > 1)
  .map(([before, after]) => {
    const lines = linesOf(String(after));
    return [after, Buffer.from(edited(lines, 3, random, () => random.pick(lines)).join("")), before];
  });
const generated = [...generatedMerges(random, 3000)];

const table = new Table("Three-way merge");
const contenders = (base, ours, theirs) => ({
  ours: () => merge(base, ours, theirs),
  "node-diff3": () =>
    diff3Merge(ours.split("\n"), base.split("\n"), theirs.split("\n"))
      .flatMap((part) => part.ok ?? part.conflict.b)
      .join("\n"),
});
const long = longSource().slice(0, 20_000);
const editedLong = () => edited(long, 100, random, () => `changed(${random.below(1e9)});\n`);
const size = ([base]) => base.length;
for (const [name, cases] of Object.entries({
  "generated, up to 120 lines": generated.slice(0, 500),
  "real, under 20 KB": underRelease.filter((sides) => size(sides) < 20_000),
  "real, 20 to 100 KB": underRelease.filter((sides) => size(sides) >= 20_000 && size(sides) < 100_000),
  "real, 20,000 lines with 100 edits a side": [
    [long, editedLong(), editedLong()].map((lines) => lines.join("")),
  ],
})) {
  const { ours, ...peers } = await raceOver(cases, (sides) => contenders(...sides.map(String)), {
    rounds: 3,
    budgetMs: 1000,
  });
  table.versus(`${cases.length} ${name}`, { ours, peers, target: 2 });
}

const folder = mkdtempSync(join(tmpdir(), "turnback-merge-"));
for (const [name, cases] of Object.entries({
  generated,
  "under a release": underRelease,
  "under edits": underEdits,
})) {
  const counts = { same: 0, "we refuse": 0, "other bytes": 0, "both refuse": 0, "only git refuses": 0 };
  for (const sides of cases) {
    const expected = gitMerge(folder, ...sides);
    const { merged, overlaps } = merge(...sides);
    if (overlaps.length > 0) counts[expected ? "we refuse" : "both refuse"]++;
    else if (!expected) counts["only git refuses"]++;
    else counts[expected.equals(merged) ? "same" : "other bytes"]++;
  }
  const clean = counts.same + counts["we refuse"] + counts["other bytes"];
  table.under(`${name}: unlike git's ${clean} clean merges`, {
    ours: 100 * (1 - counts.same / clean),
    limit: 1,
    unit: "%",
  });
  console.log(
    `Against git merge-file, ${name}: ${Object.entries(counts)
      .map((entry) => entry.join(" "))
      .join(", ")}`,
  );
}
rmSync(folder, { recursive: true });
table.print();
