// How fast pages come and what they cost, on real control planes.

import { readFileSync } from "node:fs";
import { request } from "node:https";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";

import { expect, test } from "@playwright/test";

import { daemonSet, untilReady, visit } from "../support/fixtures.js";
import { ROLLCALL, run, serve, startConsole, startSandbox } from "../support/processes.js";
import { openStalledTab, openTab, overview } from "../support/tabs.js";
import { adminToken, readKubeconfig } from "../support/team.js";
import { PAGES, openFresh, weigh } from "../support/weigh.js";
import { cpuSeconds, htmlTime, medians, megabytes, milliseconds, percentiles, report } from "./measure.js";

const TABS = 200;

const agent = (name, image) => daemonSet(name, { image, extra: "  updateStrategy: {rollingUpdate: {maxUnavailable: 10%}}\n" });

/** The floor for any page: 50 rows, with no style and no script. */
function serveStaticTable() {
  const html = `<!DOCTYPE html><html data-interactive><table><tbody>${`<tr>${"<td>worker-0001</td>".repeat(8)}</tr>`.repeat(50)}</table>`;
  return serve((_, response) => response.setHeader("content-type", "text/html").end(html));
}

async function onFleet(nodes, daemonSets, use) {
  const sandbox = await startSandbox([`--workers=${nodes}`, "--gpu-nodes=0", "--start-delay=2000"], "release");
  const names = Array.from({ length: daemonSets }, (_, index) => `agent-${index}`);
  await sandbox.kubectl("apply -f -", names.map((name) => agent(name)).join("---\n"));
  for (const name of names) await sandbox.kubectl(`rollout status daemonset/${name} --timeout=20m`);
  const server = await startConsole(sandbox.kubeconfig);
  const startUp = Math.round(await milliseconds(() => untilReady(server)));
  report(`${nodes} nodes with ${nodes * daemonSets} pods`, { rollcall: { "start to ready, ms": startUp, "peak memory, MB": await megabytes(server, "VmHWM") } });
  await use(sandbox, server);
  await server.stop();
  await sandbox.stop();
}

/** Evicts a pod of the first DaemonSet each second, until `work` is done. */
async function underChurn(sandbox, work) {
  const pods = "/api/v1/namespaces/default/pods";
  const { items } = await sandbox.request(`${pods}?labelSelector=app%3Dagent-0&limit=500`);
  let isOver = false;
  const working = work().finally(() => (isOver = true));
  for (const { name } of items.map(({ metadata }) => metadata)) {
    if (isOver) break;
    await Promise.all([sandbox.request(`${pods}/${name}/eviction`, { apiVersion: "policy/v1", kind: "Eviction", metadata: { name } }), sleep(1000)]);
  }
  await working;
  await sandbox.kubectl("rollout status daemonset/agent-0 --timeout=10m");
}

async function timePages(browser, sandbox, server) {
  const [floor, rows] = [await serveStaticTable(), {}];
  await underChurn(sandbox, async () => {
    rows["static table"] = await medians(() => weigh(browser, { origin: `http://${floor.host}` }, "/"));
    for (const [name, path] of Object.entries(PAGES)) rows[name] = await medians(() => weigh(browser, server, path));
  });
  report("With an empty cache, in ms and kB; the targets are rows within 50 of the static table, interactive 1000, code 500 and data 160", rows);
  const kubectl = await medians(async () => ({ ms: await milliseconds(() => sandbox.kubectl("get pods -o wide -l app=agent-0")) }));
  report("One DaemonSet's pods; ours must be 10 times as fast", { "our page's HTML": { ms: await htmlTime(server, PAGES["one DaemonSet"]) }, "kubectl get pods -o wide": kubectl });
  await floor.stop();
}

async function timeCommands(sandbox) {
  const [input, env] = [agent("agent-0", "agent:2"), sandbox.env];
  const time = (program, line, expected) =>
    medians(async () => ({ ms: await milliseconds(async () => expect((await run(program, line.split(" "), { input, env })).stdout).toContain(expected)) }));
  report("Commands, from start to exit; the target is 4 times kubectl diff", {
    "kubectl diff": await time("kubectl", "diff -f -", "agent:2"),
    "rollcall plan, of a new image": await time(ROLLCALL, "plan -f -", "1000"),
    "rollcall explain": await time(ROLLCALL, "explain agent-0", "1000"),
  });
}

async function roll(sandbox, image) {
  await sandbox.kubectl(`set image daemonset/agent-0 main=${image}`);
  return Math.round((await milliseconds(() => sandbox.kubectl("rollout status daemonset/agent-0 --timeout=10m"))) / 1000);
}

/** The time from when the API server has stored a label, to the end of the first frame with it. */
async function timeLabel(sandbox, page, value) {
  const { cluster } = readKubeconfig(sandbox).clusters[0];
  const headers = { authorization: `Bearer ${adminToken(sandbox)}`, "content-type": "application/merge-patch+json" };
  const patch = request(`${cluster.server}/apis/apps/v1/namespaces/default/daemonsets/agent-0`, { method: "PATCH", headers, ca: readFileSync(cluster["certificate-authority"]) });
  const drawn = page.evaluate((wanted) => new Promise((resolve) => {
    const card = document.querySelector("[aria-label=Specification]");
    const observer = new MutationObserver(() => card.textContent.includes(wanted) && (observer.disconnect(), requestAnimationFrame(() => setTimeout(() => resolve(Date.now())))));
    observer.observe(card, { subtree: true, childList: true, characterData: true });
  }), `probe=${value}`);
  await page.evaluate(() => {});
  (await once(patch.end(JSON.stringify({ metadata: { labels: { probe: value } } })), "response"))[0].resume();
  const stored = Date.now();
  return (await drawn) - stored;
}

async function watchRollout(browser, sandbox, server) {
  const page = await openFresh(browser, server, PAGES["one DaemonSet"]);
  const tools = await page.context().newCDPSession(page);
  await tools.send("Performance.enable");
  const read = async () => ({ ...Object.fromEntries((await tools.send("Performance.getMetrics")).metrics.map(({ name, value }) => [name, value])), bytes: await page.evaluate(() => window.socket.bytes) });
  const [before, delays] = [await read(), []];
  let isOver = false;
  const rolling = Promise.all([roll(sandbox, "agent:2"), sleep(60_000)]).finally(() => (isOver = true));
  while (!isOver) delays.push((await Promise.all([timeLabel(sandbox, page, `v${delays.length}x`), sleep(1000)]))[0]);
  const [[seconds], after] = [await rolling, await read()];
  const spent = (metric) => Math.round((after[metric] - before[metric]) * 10) / 10;
  await expect(page.getByRole("navigation", { name: "Nodes by state" })).toContainText("Updated and available 1000");
  report("On its page for 60 s, or until all pods have rolled; the targets are 400 kB and 3 s", { rollout: { "took, s": seconds, "data, kB": Math.round((after.bytes - before.bytes) / 1000), "main thread busy, s": spent("TaskDuration"), "of that on a core, s": spent("ThreadTime") } });
  report("From the cluster to the screen meanwhile, in ms; the target is 250 at 95%", { "a label": percentiles(delays, [50, 95]) });
  await page.close();
}

async function crowd(sandbox, server) {
  const watches = async () => [...(await sandbox.kubectl("get --raw /metrics")).matchAll(/^apiserver_longrunning_requests\{.*verb="WATCH".*\} (\d+)$/gm)].reduce((sum, [, count]) => sum + Number(count), 0);
  const look = async () => ({ watches: await watches(), "memory, MB": await megabytes(server, "VmRSS"), "CPU so far, s": await cpuSeconds(server) });
  const [topics, rows] = [overview({ namespace: "default", name: "agent-0" }), { "no tab": await look() }];
  const tabs = await Promise.all(Array.from({ length: TABS }, () => openTab(server)));
  tabs.forEach((tab) => topics.forEach((topic) => tab.follow(topic)));
  rows[`after a rollout of ${await roll(sandbox, "agent:3")} s with ${TABS} tabs`] = await look();
  tabs.forEach((tab) => tab.close());
  const stalled = await Promise.all(Array.from({ length: TABS }, () => openStalledTab(server, topics)));
  rows[`after one of ${await roll(sandbox, "agent:4")} s with ${TABS} that read nothing`] = await look();
  stalled.forEach((tab) => tab.close());
  report("The API server's watches, and the console", rows);
}

test("1,000 nodes", ({ browser }) =>
  onFleet(1000, 10, async (sandbox, server) => {
    await timePages(browser, sandbox, server);
    await timeCommands(sandbox);
    await watchRollout(browser, sandbox, server);
    await crowd(sandbox, server);
  }));

test("5,000 nodes", ({ browser }) => onFleet(5000, 4, (sandbox, server) => timePages(browser, sandbox, server)));

test("the demo", async ({ page }) => {
  const sandbox = await startSandbox(["--demo"], "release");
  const server = await startConsole(sandbox.kubeconfig, { flags: ["--reload"] });
  await untilReady(server);
  await visit(page, server.link);
  const first = await page.locator("tbody a").first().getAttribute("href");
  for (const path of [first, `${first}?tab=logs`, `${first}?tab=charts`, PAGES.nodes]) await visit(page, server.origin + path);
  report("The demo, after five pages; the target is 40 MB", { rollcall: { "peak memory, MB": await megabytes(server, "VmHWM") } });
  await server.stop();
  await sandbox.stop();
});
