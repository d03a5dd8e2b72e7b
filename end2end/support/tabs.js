// A tab's socket without a browser.

import { once } from "node:events";
import { request } from "node:http";

import { SOCKET } from "./http.js";
import { cookieOf } from "./weigh.js";

const subscription = (cluster, id, topic) => JSON.stringify({ Subscribe: { id, cluster, source: { View: topic } } });

/** What a DaemonSet's page follows. */
export function overview(of) {
  const query = { search: "", state: null, revision: null, page: 1 };
  return ["Cluster", { Workload: ["DaemonSet", of] }, { Grid: { of, label: "topology.kubernetes.io/zone" } }, { Explanation: of }, { Reloading: ["DaemonSet", of] }, { Pods: { of, query } }];
}

export async function openTab(server, cluster = "sandbox") {
  const socket = new WebSocket(`${server.origin.replace("http", "ws")}/live`, { headers: { origin: server.origin, cookie: await cookieOf(server) } });
  const listeners = new Map();
  socket.onmessage = ({ data }) => listeners.get(Number(data.match(/\d+/)[0]))?.(data);
  await once(socket, "open");
  let last = 0;
  /** Returns a function that ends it. */
  const follow = (topic, onMessage) => {
    const id = ++last;
    listeners.set(id, onMessage);
    socket.send(subscription(cluster, id, topic));
    return () => (listeners.delete(id), socket.send(JSON.stringify({ Unsubscribe: { id } })));
  };
  const ask = (topic) =>
    new Promise((resolve) => {
      const end = follow(topic, (message) => (end(), resolve(message)));
    });
  return { follow, ask, close: () => socket.close() };
}

/** A tab that subscribes and then reads nothing. */
export async function openStalledTab(server, topics) {
  const [, socket] = await once(request(`${server.origin}/live`, { headers: { ...SOCKET, origin: server.origin, cookie: await cookieOf(server) } }).end(), "upgrade");
  socket.on("error", () => {}).pause();
  for (const text of topics.map((topic, id) => subscription("sandbox", id, topic).padEnd(126))) {
    // A text frame with a length of two bytes, masked with zeros.
    socket.write(Buffer.concat([Buffer.from([0x81, 0xfe, text.length >> 8, text.length & 255, 0, 0, 0, 0]), Buffer.from(text)]));
  }
  return { close: () => socket.destroy() };
}
