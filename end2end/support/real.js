// Workloads for the sandbox's real nodes, whose only images are busybox, pause and web.

import { readFile } from "node:fs/promises";

import { button, test } from "./fixtures.js";

export const REAL_NODES = ["real-1", "real-2"];

/** The project that runs the calling file starts the nodes. */
export function useRealNodes() {
  test.skip(!process.env.ROLLCALL_NODE_TOOLS, "real nodes need root and apt");
  test.afterEach(({ kubectl }) => kubectl("delete daemonsets,pods --all --wait=false"));
}

export const script = (name, text, rest = {}) => ({ name, image: "sandbox.test/busybox:1", command: ["sh", "-c", text], ...rest });

/** Makes a DaemonSet on the real nodes alone. */
export async function deploy(kubectl, name, containers, { wait = true, spec } = {}) {
  const term = { matchExpressions: [{ key: "kubernetes.io/hostname", operator: "In", values: REAL_NODES }] };
  const affinity = { nodeAffinity: { requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms: [term] } } };
  const template = { metadata: { labels: { app: name } }, spec: { affinity, containers, terminationGracePeriodSeconds: 1, ...spec } };
  await kubectl("apply -f -", JSON.stringify({ apiVersion: "apps/v1", kind: "DaemonSet", metadata: { name }, spec: { selector: { matchLabels: { app: name } }, template } }));
  if (wait) await kubectl(`rollout status daemonset/${name} --timeout=120s`);
}

export const podOn = (kubectl, node, app) => kubectl(`get pods -l app=${app} --field-selector=spec.nodeName=${node} -o jsonpath={.items[0].metadata.name}`);

/** All the lines that the page holds, by its Download button. */
export async function downloadLog(page) {
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Download").click()]);
  const lines = (await readFile(await download.path(), "utf8")).matchAll(/^(\S+) (\S+) (\S+)\/(\S+) (.*)$/gm);
  return [...lines].map(([, time, node, pod, container, text]) => ({ time, node, pod, container, text }));
}
