// Stands between a console and the real API server, to inject what the server cannot be made to do.

import { mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { request as send } from "node:https";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";

import { certify, serve } from "./processes.js";
import { readKubeconfig } from "./team.js";

export const refuse = (response, code, message, headers = {}) => void response.writeHead(code, headers).end(JSON.stringify({ kind: "Status", status: "Failure", code, message }));

/**
 * `relay.fault(request, response)` runs first, and the request goes on unless it returns false. `writes` has those that
 * the API server took, and `watches` the open ones, each with a way to stop passing on its events.
 */
export async function startRelay(sandbox, parent) {
  const folder = mkdtempSync(join(parent, "relay-"));
  const [config, tls] = [readKubeconfig(sandbox), await certify(folder)];
  const { cluster } = config.clusters[0];
  const [upstream, ca] = [cluster.server, readFileSync(cluster["certificate-authority"])];
  const relay = { fault: undefined, writes: [], watches: new Set() };
  const { host, stop } = await serve(async (request, response) => {
    const body = await buffer(request).catch(() => undefined);
    if (!body || (await relay.fault?.(request, response)) === false) return;
    const { method, url, headers } = request;
    const onward = send(upstream + url, { method, headers: { ...headers, host: new URL(upstream).host }, ca }, (answer) => {
      if (method !== "GET" && answer.statusCode < 300 && !/dryRun|reviews/.test(url)) relay.writes.push(`${method} ${url.split("?")[0]}`);
      response.writeHead(answer.statusCode, answer.headers).flushHeaders();
      answer.on("error", () => response.destroy()).pipe(response);
      if (!url.includes("watch=true")) return;
      const watch = { url, response, dropEvents: () => answer.unpipe(response).removeAllListeners("error").on("error", () => {}) };
      relay.watches.add(watch);
      response.on("close", () => (relay.watches.delete(watch), onward.destroy()));
    });
    onward.on("error", () => response.destroy()).end(body);
  }, tls);
  Object.assign(cluster, { server: `https://${host}`, "certificate-authority": tls.certificate });
  writeFileSync(join(folder, "kubeconfig"), JSON.stringify(config));
  return Object.assign(relay, { kubeconfig: join(folder, "kubeconfig"), stop });
}
