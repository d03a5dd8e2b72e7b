const RUNS = 5;

const median = (numbers) => numbers.toSorted((left, right) => left - right)[numbers.length >> 1];

/** Takes a measurement several times, and returns the median of each of its figures. */
export async function medians(measure) {
  const runs = [];
  for (let run = 0; run < RUNS; run++) runs.push(await measure());
  return Object.fromEntries(Object.keys(runs[0]).map((figure) => [figure, Math.round(median(runs.map((run) => run[figure])))]));
}

export async function milliseconds(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

export function report(title, rows) {
  console.log(`\n${title}`);
  console.table(rows);
}
