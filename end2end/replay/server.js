// Stands in for an API server with more pods than a real one can hold here. It answers lists, watches and the dry run
// of a node. It prints its port, then takes a command a line, and prints a line when that is done.

import { EventEmitter, once } from "node:events";
import { createServer } from "node:http";
import { createInterface } from "node:readline";
import { buffer } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

import { fleet } from "./objects.js";

const BATCH = 50;
const all = fleet(...process.argv.slice(2).map(Number));
const nodes = new Map(all.nodes.map((node) => [node.metadata.name, JSON.stringify({ apiVersion: "v1", kind: "Node", ...node })]));
const [restarts, news] = [new Uint32Array(all.pods.length), new EventEmitter()];
const watches = {};
let [version, next, podWatch, pace, lastNodeRequest] = [1, 0, undefined, 0, 0];

function list(resource, query) {
  const first = Number(query.get("continue") ?? 0);
  const last = Math.min(first + Number(query.get("limit") ?? Infinity), all[resource].length);
  const items = all[resource].slice(first, last).map((item, index) => (resource === "pods" ? item(restarts[first + index], version) : JSON.stringify(item)));
  const metadata = { resourceVersion: `${version}`, continue: last < all[resource].length ? `${last}` : undefined };
  return `{"metadata":${JSON.stringify(metadata)},"items":[${items.join()}]}`;
}

function watch(resource, query, response) {
  response.flushHeaders();
  const end = setTimeout(() => response.end(), query.get("timeoutSeconds") * 1000);
  response.on("close", () => clearTimeout(end));
  watches[resource] = response;
  if (resource !== "pods") return;
  podWatch = response;
  news.emit("watch");
}

const server = createServer(async (request, response) => {
  const { pathname, searchParams } = new URL(request.url, "http://127.0.0.1");
  const last = pathname.split("/").at(-1);
  if (last in all) return searchParams.has("watch") ? watch(last, searchParams, response) : response.end(list(last, searchParams));
  if (nodes.has(last)) lastNodeRequest = Date.now();
  if (nodes.has(last)) return response.end(request.method === "GET" ? nodes.get(last) : await buffer(request));
  const answers = {
    version: { gitVersion: "v1.34.3" },
    v1: { resources: [{ name: "nodes", kind: "Node", namespaced: false, singularName: "node", verbs: [] }] },
    selfsubjectaccessreviews: { status: { allowed: true } },
  };
  response.writeHead(last in answers ? 200 : 404).end(JSON.stringify(answers[last] ?? {}));
});

/** Each event changes its pod's record. It goes no faster than the console reads. */
async function restart(indexes) {
  while (!podWatch?.writable || podWatch.writableEnded) await once(news, "watch");
  const text = indexes.map((index) => `{"type":"MODIFIED","object":${all.pods[index](++restarts[index], ++version)}}\n`).join("");
  await new Promise((resolve) => podWatch.write(text, "latin1", resolve));
}

/** They are spread over the fleet, and leave the first pod alone. */
const some = (count) => Array.from({ length: count }, () => 1 + (next = (next + 7919) % (all.pods.length - 1)));

const commands = {
  /** Ends with a change to the first pod. */
  async flood(count) {
    for (let sent = 0; sent < count; sent += BATCH) await restart(some(BATCH));
    await restart([0]);
  },
  /** Goes on with this many events a second. */
  churn: (rate) => void (pace = rate),
  /** Ends the watch with 410, and waits for the one that follows the new list. */
  async expire() {
    await restart([0]);
    podWatch.end('{"type":"ERROR","object":{"status":"Failure","reason":"Expired","message":"too old","code":410}}\n');
    await once(news, "watch");
  },
  /** Fills the timeline with changes and warnings whose texts are as long as it keeps. */
  async history(count) {
    const send = async (resource, object) => {
      while (!watches[resource]?.writable || watches[resource].writableEnded) await sleep(10);
      const metadata = { ...object.metadata, resourceVersion: `${++version}` };
      await new Promise((resolve) => watches[resource].write(`${JSON.stringify({ type: "MODIFIED", object: { ...object, metadata } })}\n`, resolve));
    };
    for (let index = 0; index < count; index++) {
      const [node, event, text] = [all.nodes[index % all.nodes.length], all.events[index % all.events.length], `${index}x`.padEnd(400, "x")];
      await send("nodes", { ...node, metadata: { ...node.metadata, labels: { ...node.metadata.labels, patched: text } } });
      if (index < count / 4) await send("events", { ...event, type: "Warning", message: text });
    }
    await send("nodes", { ...all.nodes[0], spec: { unschedulable: true } });
  },
  "last-node-request": () => lastNodeRequest,
  "pod-bytes": () => Math.round(all.pods.reduce((sum, pod) => sum + pod(0, 1).length, 0) / all.pods.length),
};

async function churn() {
  for (;;) await Promise.all([sleep(50), pace > 0 && restart(some(Math.ceil(pace / 20)))]);
}

await once(server.listen(0, "127.0.0.1"), "listening");
console.log(server.address().port);
churn();
for await (const line of createInterface({ input: process.stdin })) {
  const [name, argument] = line.split(" ");
  console.log((await commands[name](Number(argument))) ?? "done");
}
process.exit();
