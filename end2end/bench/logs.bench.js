// Whether the page and the server stay quick and flat under a flood of log lines.

import { setTimeout as sleep } from "node:timers/promises";

import { expect, test } from "@playwright/test";

import { daemonSet, untilReady, visit } from "../support/fixtures.js";
import { startConsole, startSandbox } from "../support/processes.js";
import { megabytes, noteWasmMemory, report, tabMegabytes } from "./measure.js";

const [PODS, RATE, MINUTES] = [100, 100, Number(process.env.ROLLCALL_BENCH_LOG_MINUTES ?? 5)];

/** Runs in the page. A long task is one over 50 ms. */
function keepWatch() {
  Object.assign(window, { tasks: [], lines: 0 });
  new PerformanceObserver((list) => window.tasks.push(...list.getEntries().map(({ duration }) => duration))).observe({ type: "longtask" });
  window.WebSocket = class extends WebSocket {
    constructor(url) {
      super(url);
      this.addEventListener("message", ({ data }) => (window.lines += data.split('"position"').length - 1));
    }
  };
}

test(`${PODS} pods write ${PODS * RATE} lines a second`, async ({ page, context }) => {
  const sandbox = await startSandbox([`--workers=${PODS}`, "--gpu-nodes=0", "--start-delay=0"], "release");
  await sandbox.kubectl("apply -f -", daemonSet("agent", { extra: `          env: [{name: SANDBOX_LOG_RATE, value: "${RATE}"}]` }));
  await sandbox.kubectl("rollout status daemonset/agent --timeout=5m");
  const server = await startConsole(sandbox.kubeconfig);
  await untilReady(server);
  await context.request.get(server.link);
  await page.addInitScript(keepWatch);
  await page.addInitScript(noteWasmMemory);
  await visit(page, `${server.origin}/clusters/sandbox/daemonsets/default/agent?tab=logs`);
  await expect(page.getByText(`All ${PODS} pods`)).toBeVisible();

  const rows = {};
  const reset = () => page.evaluate(() => Object.assign(window, { tasks: [], lines: 0 }).lines);
  for (let minute = 1; minute <= MINUTES; minute++) {
    await reset();
    await sleep(60_000);
    const { tasks, lines } = await page.evaluate(() => ({ tasks: window.tasks, lines: window.lines }));
    rows[`minute ${minute}`] = {
      "lines a second": Math.round(lines / 60),
      "tasks over 50 ms": tasks.length,
      "longest of them, ms": Math.max(0, ...tasks),
      "tab, MB": await tabMegabytes(page),
      "server, MB": await megabytes(server, "VmRSS"),
    };
  }
  report("Merged logs", rows);
  await server.stop();
  await sandbox.stop();
});
