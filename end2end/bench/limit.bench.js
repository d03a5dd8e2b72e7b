// The console at Kubernetes' own limits, on a fleet that is fed to its cache as lists and watch events.

import { expect, test } from "@playwright/test";

import { DAEMON_SETS, nodeName, nodeUid, podName } from "../replay/objects.js";
import { onReplay } from "../support/replay.js";
import { openTab, overview } from "../support/tabs.js";
import { PAGES, cookieOf, weigh } from "../support/weigh.js";
import { cpuSeconds, htmlTime, medians, megabytes, milliseconds, percentiles, report } from "./measure.js";

const [NODES, EVENTS, ROUNDS, TAINTED] = [5000, 300_000, 200, 1000];
const ZONE = "topology.kubernetes.io/zone";

/** They differ from round to round, so that none is answered from the last one's work. */
function views(round) {
  const [of, page] = [{ namespace: "default", name: `agent-${round % DAEMON_SETS}` }, round + 1];
  const listing = { search: "", selector: "", descending: false, page };
  const timeline = { seconds: 0, namespace: "", workload: "", workload_kind: null, node: "", hides_warnings: false, page };
  const pods = (search) => ({ PodList: { scope: { All: { namespace: null, bare: false } }, search, page } });
  return {
    "DaemonSets, by status": { Workloads: { ...listing, kind: "DaemonSet", namespace: null, sort: "status" } },
    "Deployments, by status": { Workloads: { ...listing, kind: "Deployment", namespace: null, sort: "status" } },
    "one Deployment": { Workload: ["Deployment", { namespace: `team-${round % 100}`, name: `service-${round}` }] },
    "a DaemonSet's grid": { Grid: { of, label: ZONE } },
    "its pods, searched": { Pods: { of, query: { search: "-17.eu", state: null, revision: null, page } } },
    "its explanation": { Explanation: of },
    "its rollout": { Rollout: ["DaemonSet", of] },
    "its 10,000 events": { Events: { of: { Workload: ["DaemonSet", { ...of, name: "agent-0" }] }, page } },
    coverage: { Coverage: { label: ZONE, page } },
    "nodes, filtered, by CPU": { Nodes: { ...listing, search: "eu-west", selector: "kubernetes.io/os=linux", only: null, sort: "cpu" } },
    "nodes with unready agents": { Nodes: { ...listing, only: "unready-agents", sort: "name", with_system: true } },
    fleet: { Pools: { label: ZONE, first_pool: 0, page } },
    "a column of the comparison": "Inventory",
    timeline: { Timeline: timeline },
    "a DaemonSet's timeline": { Timeline: { ...timeline, namespace: "default", workload: of.name, workload_kind: "DaemonSet" } },
    "one node": { Node: nodeName(round) },
    "all pods": pods(""),
    "all pods, searched": pods("service-17"),
    "the palette": { Find: `service-${round}` },
  };
}

async function timeViews(tab) {
  const times = {};
  for (let round = 0; round < ROUNDS; round++) {
    for (const [name, topic] of Object.entries(views(round))) {
      let answer;
      (times[name] ??= []).push(await milliseconds(async () => (answer = await tab.ask(topic))));
      expect(answer.slice(0, 200), name).toContain('[{"Ok"');
    }
  }
  return Object.fromEntries(Object.entries(times).map(([name, all]) => [name, percentiles(all, [50, 99])]));
}

async function timeTaint(server, tell, effect) {
  const targets = Array.from({ length: TAINTED }, (_, index) => ({ id: { api_version: "v1", kind: "Node", namespace: null, name: nodeName(index) }, uid: nodeUid(index) }));
  const change = { Taint: { targets, edit: { add: [{ key: "retired", value: "", effect }], remove: [], overwrite: false } } };
  const headers = { origin: server.origin, cookie: await cookieOf(server), "content-type": "application/json" };
  return medians(async () => {
    const before = await cpuSeconds(server);
    let answer;
    const whole = await milliseconds(async () => (answer = await (await fetch(`${server.origin}/api/plan`, { method: "POST", headers, body: JSON.stringify({ cluster: "sandbox", change }) })).text()));
    const rest = Date.now() - (await tell("last-node-request"));
    expect(JSON.parse(answer).Ok.objects.filter(({ refusal }) => refusal.length === 0)).toHaveLength(TAINTED);
    return { "whole, ms": whole, "after the last dry run, ms": rest, "the console's CPU, ms": ((await cpuSeconds(server)) - before) * 1000, "answer, kB": answer.length / 1000 };
  });
}

async function timeFlood(server, tab, tell) {
  const of = { namespace: "default", name: "agent-0" };
  const ends = [...overview(of), ...["DaemonSets, by status", "nodes, filtered, by CPU"].map((name) => views(0)[name])].map((topic) => tab.follow(topic));
  const seen = new Promise((resolve) => ends.push(tab.follow({ Pod: { ...of, name: podName(0) } }, (message) => message.includes('"restarts":1') && resolve())));
  const before = await cpuSeconds(server);
  const time = await milliseconds(() => Promise.all([tell(`flood ${EVENTS}`), seen]));
  ends.forEach((end) => end());
  return { "a second": Math.round((EVENTS / time) * 1000), "the console's CPU for each, µs": Math.round((((await cpuSeconds(server)) - before) / EVENTS) * 1e6) };
}

test("5,000 nodes and 150,000 pods", () =>
  onReplay(NODES, async ({ server, tell }) => {
    const [tab, memory] = [await openTab(server), { "once filled": await megabytes(server, "VmHWM") }];
    report(`Events of ${await tell("pod-bytes")} bytes, with 9 views open; the target is 20,000 a second`, { events: await timeFlood(server, tab, tell) });
    memory["after the events"] = await megabytes(server, "VmHWM");
    await tell("expire");
    memory["after a relist"] = await megabytes(server, "VmHWM");
    const beforeHistory = await megabytes(server, "VmRSS");
    await tell("history 22000");
    await expect.poll(() => tab.ask({ Node: nodeName(0) })).toContain('"cordoned":true');
    report("A full timeline; the target is 30 MB", { timeline: { "added memory, MB": (await megabytes(server, "VmRSS")) - beforeHistory } });
    await tell("churn 200");
    report("From subscribing to a view to its answer, in ms, under 200 events a second; the target is 10 at 99%", await timeViews(tab));
    await tell("churn 0");
    report(`Planning a taint on ${TAINTED} nodes, with its reads and dry runs answered at once`, { NoSchedule: await timeTaint(server, tell, "NoSchedule"), NoExecute: await timeTaint(server, tell, "NoExecute") });
    memory["after the views and plans"] = await megabytes(server, "VmHWM");
    report("Peak memory in MB; the target is 300", memory);
    tab.close();
  }));

test("ten times the nodes", async ({ browser }) => {
  const measure = async ({ server, startUp }) => {
    const figures = { "start to ready, ms": Math.round(startUp), "peak memory, MB": await megabytes(server, "VmHWM") };
    for (const [name, path] of Object.entries(PAGES)) {
      const { rows, interactive, data } = await medians(() => weigh(browser, server, path));
      Object.assign(figures, { [`${name}: data, kB`]: data, [`${name}: HTML, ms`]: await htmlTime(server, path), [`${name}: rows, ms`]: rows, [`${name}: interactive, ms`]: interactive });
    }
    return figures;
  };
  const [small, large] = [await onReplay(NODES / 10, measure), await onReplay(NODES, measure)];
  const row = (name) => [name, { "500 nodes": small[name], "5,000 nodes": large[name], times: Math.round((large[name] / small[name]) * 100) / 100 }];
  report("The targets are 1.5 times a page's bytes, 2 times its time, 1.5 times the server's part of that, and 10 times the memory and start-up", Object.fromEntries(Object.keys(small).map(row)));
});
