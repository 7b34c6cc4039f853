import { spawnSync } from "node:child_process";

/**
 * Gives a function that runs a bash script there, and answers `{ elapsed }` in milliseconds. Bash keeps the
 * time, since Node takes longer to start a process than some of these take to run.
 */
export function shellIn(cwd, env) {
  return (script, ...args) => {
    const timed = `start=$EPOCHREALTIME; { ${script}; } > /dev/null || exit; echo "$start $EPOCHREALTIME"`;
    const { status, stdout, stderr } = spawnSync("bash", ["--norc", "-c", timed, "bash", ...args], {
      cwd,
      env,
    });
    if (status !== 0) throw new Error(`${script} failed: ${stderr}`);
    const [start, end] = String(stdout).split(" ");
    return { elapsed: (end - start) * 1000 };
  };
}

/**
 * Times contenders in turn, round after round, so that a busy machine slows all of them alike.
 *
 * A contender is a function, or `{ prepare, run }` where `prepare` runs untimed before each `run`. Either may
 * be async, and `run` may give its own time as `{ elapsed }`. One that has used up `budgetMs` sits out
 * the remaining rounds. Gives `{ [name]: { min, median } }` in milliseconds.
 */
export async function race(contenders, { rounds = 15, budgetMs = 3000 } = {}) {
  const times = Object.fromEntries(Object.keys(contenders).map((name) => [name, []]));
  for (let round = 0; round < rounds; round++) {
    for (const [name, contender] of Object.entries(contenders)) {
      if (sum(times[name]) > budgetMs) continue;
      await contender.prepare?.();
      const start = performance.now();
      const result = (contender.run ?? contender)();
      if (result instanceof Promise) await result;
      times[name].push(result?.elapsed ?? performance.now() - start);
    }
  }
  return Object.fromEntries(
    Object.entries(times).map(([name, all]) => [name, { min: Math.min(...all), median: median(all) }]),
  );
}

export const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

export const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];

/** Races on each input in turn. Gives `{ [name]: the sum of its best times }`. */
export async function raceOver(inputs, contendersFor, options) {
  const totals = {};
  for (const input of inputs) {
    for (const [name, { min }] of Object.entries(await race(contendersFor(input), options))) {
      totals[name] = (totals[name] ?? 0) + min;
    }
  }
  return totals;
}
