// How soon a change of config is acted on, and what the controller costs in memory.

import { expect, test } from "@playwright/test";

import { untilReady } from "../support/fixtures.js";
import { startConsole, startSandbox } from "../support/processes.js";
import { medians, megabytes, report, watcher } from "./measure.js";

const [CONFIG_MAPS, WORKLOADS, WINDOW] = [5000, 500, 2000];
const times = (count, make) => Array.from({ length: count }, (_, number) => JSON.stringify(make(number))).join("");

const configMap = (number) => ({ apiVersion: "v1", kind: "ConfigMap", metadata: { name: `config-${number}` }, data: { file: `${number}`.padEnd(10_000, "x") } });

/** Each uses ten ConfigMaps of its own. */
function deployment(number) {
  const [labels, each] = [{ app: `app-${number}` }, CONFIG_MAPS / WORKLOADS];
  const envFrom = Array.from({ length: each }, (_, own) => ({ configMapRef: { name: `config-${number * each + own}` } }));
  const template = { metadata: { labels }, spec: { containers: [{ name: "main", image: "app:1", envFrom }] } };
  const metadata = { name: labels.app, annotations: { "reloader.stakater.com/auto": "true" } };
  return { apiVersion: "apps/v1", kind: "Deployment", metadata, spec: { selector: { matchLabels: labels }, template } };
}

test(`reloading with ${CONFIG_MAPS} ConfigMaps and ${WORKLOADS} workloads`, async () => {
  const sandbox = await startSandbox(["--workers=10", "--gpu-nodes=0", "--start-delay=0"], "release");
  await sandbox.kubectl("create -f -", times(CONFIG_MAPS, configMap) + times(WORKLOADS, deployment));
  await expect.poll(() => sandbox.kubectl("get deployments --no-headers"), { timeout: 600_000 }).not.toContain(" 0/1 ");
  const without = await startConsole(sandbox.kubeconfig);
  await untilReady(without);
  const base = await megabytes(without, "VmHWM");
  await without.stop();

  const server = await startConsole(sandbox.kubeconfig, { flags: ["--reload"] });
  await sandbox.kubectl("wait --for=create configmap/rollcall-reload --timeout=120s");
  let attempt = 0;
  const measure = async () => {
    const number = ++attempt;
    const config = watcher(sandbox, `get configmap/config-${number * 10} --watch -o jsonpath={.data.level}{"\\n"}`);
    const workload = watcher(sandbox, `get deployment/app-${number} --watch -o jsonpath={.spec.template.spec.containers[0].env}{"\\n"}`);
    await Promise.all([config.until(/^$/), workload.until(/^$/)]);
    const seen = Promise.all([config.until(/new/), workload.until(/STAKATER/)]);
    await sandbox.kubectl(`patch configmap/config-${number * 10} -p {"data":{"level":"new"}}`);
    const [changed, restarted] = await seen;
    await Promise.all([config.stop(), workload.stop()]);
    return { "past the window, ms": restarted - changed - WINDOW };
  };
  const delay = await medians(measure);
  report("Reloading; the targets are 200 ms and 30 MB", { controller: { ...delay, "added to peak memory, MB": (await megabytes(server, "VmHWM")) - base } });
  await server.stop();
  await sandbox.stop();
});
