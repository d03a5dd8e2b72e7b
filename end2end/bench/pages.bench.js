// How fast pages come, and how much they weigh, on a large sandbox.

import { expect, test } from "@playwright/test";

import { daemonSet, untilReady } from "../support/fixtures.js";
import { serve, startConsole, startSandbox } from "../support/processes.js";
import { medians, milliseconds, peakMegabytes, report } from "./measure.js";

const NODES = Number(process.env.ROLLCALL_BENCH_NODES ?? 1000);
const DAEMON_SETS = 10;
const LIST = "/clusters/sandbox/daemonsets";

/** Runs in the page. Notes when the first frame with a row has been drawn, and when the page starts to react. */
function noteTimes() {
  const when = (selector) =>
    new Promise((resolve) => {
      const look = () => requestAnimationFrame(() => (document.querySelector(selector) ? setTimeout(() => resolve(performance.now())) : look()));
      look();
    });
  window.times = Promise.all([when("tbody tr"), when("html[data-interactive]")]);
}

/** Opens a page with an empty cache. */
async function load(browser, storageState, address) {
  const page = await browser.newPage({ storageState });
  await page.addInitScript(noteTimes);
  await page.goto(address);
  const [rows, interactive] = await page.evaluate(() => window.times);
  const sizes = await page.evaluate(() => ({
    html: performance.getEntriesByType("navigation")[0].decodedBodySize,
    code: performance.getEntriesByType("resource").reduce((sum, file) => sum + file.encodedBodySize, 0),
  }));
  await page.close();
  return { "rows, ms": rows, "interactive, ms": interactive, "HTML, kB": sizes.html / 1000, "code as sent, kB": sizes.code / 1000 };
}

/** The floor for any page: 50 rows, with no style and no script. */
function serveStaticTable() {
  const html = `<!DOCTYPE html><html data-interactive><table><tbody>${`<tr>${"<td>worker-0001</td>".repeat(8)}</tr>`.repeat(50)}</table>`;
  return serve((_, response) => response.setHeader("content-type", "text/html").end(html));
}

async function fill(sandbox) {
  const names = Array.from({ length: DAEMON_SETS }, (_, index) => `agent-${index}`);
  await sandbox.kubectl("apply -f -", names.map((name) => daemonSet(name)).join("---\n"));
  for (const name of names) await sandbox.kubectl(`rollout status daemonset/${name} --timeout=20m`);
}

test(`pages on ${NODES} nodes with ${NODES * DAEMON_SETS} pods`, async ({ browser, context }) => {
  const sandbox = await startSandbox([`--workers=${NODES}`, "--gpu-nodes=0", "--start-delay=0"], "release");
  await fill(sandbox);
  const server = await startConsole(sandbox.kubeconfig);
  const filling = await milliseconds(() => untilReady(server));
  await context.request.get(server.link);
  const cookies = await context.storageState();
  const [detail, floor] = [`${server.origin}${LIST}/default/agent-0`, await serveStaticTable()];

  report("Pages in Chromium, with an empty cache", {
    "static table": await medians(() => load(browser, cookies, `http://${floor.host}`)),
    "DaemonSet list": await medians(() => load(browser, cookies, server.origin + LIST)),
    "one DaemonSet": await medians(() => load(browser, cookies, detail)),
  });
  const timed = (work) => medians(async () => ({ ms: await milliseconds(work) }));
  report("One DaemonSet's pods", {
    "our page's HTML": await timed(async () => expect(await (await context.request.get(detail)).text()).toContain("agent-0-")),
    "kubectl get pods -o wide": await timed(() => sandbox.kubectl("get pods -o wide -l app=agent-0")),
  });
  report("The server", { rollcall: { "start to ready, ms": Math.round(filling), "peak memory, MB": await peakMegabytes(server) } });

  await floor.stop();
  await server.stop();
  await sandbox.stop();
});
