// Whether memory stays flat while pods, DaemonSets, configs and tabs come and go.

import { test } from "@playwright/test";

import { daemonSet, untilReady } from "../support/fixtures.js";
import { startConsole, startSandbox } from "../support/processes.js";
import { openTab, overview } from "../support/tabs.js";
import { PAGES, openFresh } from "../support/weigh.js";
import { megabytes, noteWasmMemory, report, tabMegabytes } from "./measure.js";

const [NODES, MINUTES, STEP] = [50, 15, 3];

/** Each round makes 100 pods. Its names are new, so that whatever is kept by name would pile up. */
async function churn({ kubectl }, server, round) {
  const [name, tab] = [`passing-${round}`, await openTab(server)];
  overview({ namespace: "default", name }).forEach((topic) => tab.follow(topic));
  await kubectl(`create configmap ${name} --from-literal=k=1`);
  await kubectl("apply -f -", daemonSet(name));
  await kubectl(`set image daemonset/agent-0 main=agent:${round + 2}`);
  await kubectl(`rollout status daemonset/${name} --timeout=2m`);
  await kubectl(`wait daemonset/agent-0 --for=jsonpath={.status.updatedNumberScheduled}=${NODES} --timeout=2m`);
  await kubectl(`delete daemonset/${name} configmap/${name}`);
  // The API server would drop them after an hour, and the cache with it.
  await kubectl("delete --raw /api/v1/namespaces/default/events");
  tab.close();
}

test(`${MINUTES} minutes of churn`, async ({ browser }) => {
  const sandbox = await startSandbox([`--workers=${NODES}`, "--gpu-nodes=0", "--start-delay=200"], "release");
  await sandbox.kubectl("apply -f -", daemonSet("agent-0", { extra: "  updateStrategy: {type: OnDelete}" }));
  await sandbox.kubectl("annotate daemonset/agent-0 rollcall.internal/waves=1,100% rollcall.internal/soak=1s rollcall.internal/max-down=50%");
  await sandbox.kubectl(`wait daemonset/agent-0 --for=jsonpath={.status.numberAvailable}=${NODES} --timeout=2m`);
  const server = await startConsole(sandbox.kubeconfig, { flags: ["--reload"] });
  await untilReady(server);
  const [page, began, rows] = [await openFresh(browser, server, PAGES["one DaemonSet"], noteWasmMemory), performance.now(), {}];
  for (let [minute, rounds] = [STEP, 0]; minute <= MINUTES; minute += STEP) {
    while (performance.now() - began < minute * 60_000) await churn(sandbox, server, rounds++);
    rows[`minute ${minute}`] = { rounds, "server, MB": await megabytes(server, "VmRSS"), "tab, MB": await tabMegabytes(page) };
  }
  report("Memory under churn", rows);
  await server.stop();
  await sandbox.stop();
});
