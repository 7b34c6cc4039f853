const figure = (value) => String(value >= 100 ? Math.round(value) : Number(value.toPrecision(3)));

/** Collects results and prints them beside their targets. Less is better. A miss fails the process. */
export class Table {
  #title;
  #rows = [["case", "turnback", "peers", "ratio", "target", ""]];

  constructor(title) {
    this.#title = title;
  }

  /** `ours` must be `target` times less than the best of `peers`, which is `{ [name]: value }`. */
  versus(name, { ours, peers, target, unit = "ms" }) {
    const ratio = Math.min(...Object.values(peers)) / ours;
    const others = Object.entries(peers).map(([peer, value]) => `${peer} ${figure(value)}`);
    const cells = [name, `${figure(ours)} ${unit}`, others.join(", "), `${figure(ratio)}x`];
    this.#add(cells, target && `${target}x`, ratio >= target);
  }

  /** `ours` must stay under `limit`. Without a limit, the figure is only shown. */
  under(name, { ours, limit, unit = "ms" }) {
    this.#add([name, `${figure(ours)} ${unit}`, "", ""], limit && `< ${limit} ${unit}`, ours < limit);
  }

  #add(cells, target, met) {
    this.#rows.push(target ? [...cells, target, met ? "pass" : "MISS"] : [...cells, "", ""]);
    if (target && !met) process.exitCode = 1;
    if (process.env.PROGRESS) console.error(this.#rows.at(-1).join("  "));
  }

  print() {
    const widths = this.#rows[0].map((_, column) => Math.max(...this.#rows.map((row) => row[column].length)));
    const lines = this.#rows.map((row) => row.map((cell, column) => cell.padEnd(widths[column])).join("  "));
    console.log(`\n${this.#title}\n${lines.map((line) => line.trimEnd()).join("\n")}`);
  }
}
