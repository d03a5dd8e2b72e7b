import { readFile } from "node:fs/promises";

import { expect } from "@playwright/test";

import { start } from "../support/processes.js";
import { cookieOf } from "../support/weigh.js";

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

/** `VmRSS` is what is resident, and `VmHWM` the most that has been. */
export async function megabytes({ pid }, field) {
  return Math.round((await readFile(`/proc/${pid}/status`, "utf8")).match(`${field}:\\s+(\\d+)`)[1] * 1.024e-3);
}

export async function cpuSeconds({ pid }) {
  const [user, system] = (await readFile(`/proc/${pid}/stat`, "utf8")).split(" ").slice(13, 15).map(Number);
  return (user + system) / 100;
}

export function percentiles(numbers, wanted) {
  const sorted = numbers.toSorted((left, right) => left - right);
  return Object.fromEntries(wanted.map((percent) => [`${percent}%`, Math.round(sorted[Math.ceil((sorted.length * percent) / 100) - 1] * 10) / 10]));
}

/** The median of 21 requests for a page, in ms. */
export async function htmlTime(server, path) {
  const [headers, times] = [{ cookie: await cookieOf(server) }, []];
  const get = async () => expect(await (await fetch(server.origin + path, { headers })).text()).toContain("<tbody>");
  while (times.length < 21) times.push(await milliseconds(get));
  return percentiles(times, [50])["50%"];
}

export function report(title, rows) {
  console.log(`\n${title}`);
  console.table(rows);
}

/** Runs in the page, for `tabMegabytes`. */
export function noteWasmMemory() {
  const instantiate = WebAssembly.instantiateStreaming;
  WebAssembly.instantiateStreaming = async (...parts) => {
    const made = await instantiate(...parts);
    window.wasmMemory ??= made.instance.exports.memory;
    return made;
  };
}

/** After a garbage collection: scripts, the DOM and wasm. */
export async function tabMegabytes(page) {
  const tools = await page.context().newCDPSession(page);
  await tools.send("HeapProfiler.collectGarbage");
  const { usedSize, embedderHeapUsedSize } = await tools.send("Runtime.getHeapUsage");
  await tools.detach();
  return Math.round((usedSize + embedderHeapUsedSize + (await page.evaluate(() => window.wasmMemory.buffer.byteLength))) / 1e5) / 10;
}
