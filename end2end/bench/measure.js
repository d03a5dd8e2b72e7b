import { readFile } from "node:fs/promises";

import { start } from "../support/processes.js";

const RUNS = 5;

const median = (numbers) => numbers.toSorted((left, right) => left - right)[numbers.length >> 1];

/** Takes a measurement several times, and returns the median of each of its figures. */
export async function medians(measure) {
  const runs = [];
  for (let run = 0; run < RUNS; run++) runs.push(await measure());
  return Object.fromEntries(Object.keys(runs[0]).map((figure) => [figure, Math.round(median(runs.map((run) => run[figure])))]));
}

export async function milliseconds(work) {
  const began = performance.now();
  await work();
  return performance.now() - began;
}

/** `until` gives the time at which the watch next prints a matching line. */
export function watcher(sandbox, line) {
  const { nextLine, stop } = start("kubectl", ["--kubeconfig", sandbox.kubeconfig, "--cache-dir", `${sandbox.kubeconfig}-cache`, ...line.split(" ")]);
  const until = async (pattern) => {
    while (!pattern.test(await nextLine()));
    return performance.now();
  };
  return { until, stop };
}

export async function peakMegabytes({ pid }) {
  return Math.round((await readFile(`/proc/${pid}/status`, "utf8")).match(/VmHWM:\s+(\d+)/)[1] * 1.024e-3);
}

export function report(title, rows) {
  console.log(`\n${title}`);
  console.table(rows);
}
