// Patching a pool of nodes: draining in turn, uncordoning, versions, and the agents that a node waits for.

import { CLUSTER, button, cells, daemonSet, expect, link, rollOut, test, visit } from "./support/fixtures.js";

const NODES = `${CLUSTER}/nodes`;
const cordoned = (sandbox) => sandbox.kubectl("get nodes --field-selector=spec.unschedulable=true -o jsonpath={.items[*].metadata.name}");
const names = async (page) => (await cells(page, "Nodes")).map(([name]) => name);

test.afterEach(async ({ kubectl }) => {
  await kubectl("uncordon -l kubernetes.io/os");
  await kubectl("delete daemonsets,deployments --all --cascade=foreground");
});

/** Puts a pod on the node that a disruption budget holds there. */
async function holdPodOn(kubectl, node) {
  await kubectl("apply -f -", daemonSet(node, { extra: `      nodeSelector: {kubernetes.io/hostname: ${node}}` }).replace("DaemonSet", "Deployment"));
  await kubectl(`rollout status deployment/${node}`);
  await kubectl(`create poddisruptionbudget ${node} --selector=app=${node} --min-available=1`);
}

async function drainInTurn(page, nodes) {
  await visit(page, NODES);
  for (const node of nodes) await page.getByLabel(`Select ${node}`).check();
  await button(page, "Drain").click();
  await page.getByLabel("Cordon each node only when its turn comes").check();
  await expect(page.getByRole("dialog")).toContainText(`drain ${nodes[0]} --ignore-daemonsets --timeout=900s &&`);
  await button(page, `Drain ${nodes.length} nodes`).click();
}

const drainOf = (page, node) => page.getByRole("dialog").getByRole("region", { name: new RegExp(node) });

test("each node is cordoned only when its turn comes", async ({ page, sandbox, kubectl }) => {
  await holdPodOn(kubectl, "worker-1");
  await drainInTurn(page, ["worker-1", "worker-2", "worker-3"]);
  await expect(drainOf(page, "worker-1")).toContainText("disruption budget");
  expect(await cordoned(sandbox)).toBe("worker-1");
  await drainOf(page, "worker-2").getByRole("button").click();
  await expect(drainOf(page, "worker-2")).toBeHidden();
  await kubectl("delete poddisruptionbudget/worker-1");
  await expect(drainOf(page, "worker-3").getByRole("status")).toHaveText("Drained");
  expect(await cordoned(sandbox)).toBe("worker-1 worker-3");
});

test("a drain that does not finish leaves the remaining nodes alone", async ({ page, sandbox, kubectl }) => {
  await holdPodOn(kubectl, "worker-5");
  await drainInTurn(page, ["worker-4", "worker-5", "worker-6"]);
  await expect(drainOf(page, "worker-5")).toContainText("disruption budget");
  await drainOf(page, "worker-5").getByRole("button").click();
  await expect(drainOf(page, "worker-6").getByRole("status")).toHaveText("Left alone");
  expect(await cordoned(sandbox)).toBe("worker-4 worker-5");
});

test("an uncordon warns of an agent that is failing there, and the list finds such nodes", async ({ page, sandbox, namespace, kubectl }) => {
  await kubectl("apply -f -", daemonSet("storage", { image: "agent:unready", extra: "      nodeSelector: {kubernetes.io/hostname: worker-2}" }));
  await kubectl("cordon worker-1 worker-2");
  await visit(page, `${NODES}?only=unready-agents`);
  await expect.poll(() => names(page)).toEqual(["worker-2"]);
  await expect(page.getByText("storage not ready")).toBeVisible();

  await link(page, "worker-2").click();
  await button(page, "Uncordon").click();
  await expect(page.getByRole("dialog")).toContainText(`not ready on this node: ${namespace}/storage`);
  expect(await cordoned(sandbox)).toBe("worker-1 worker-2");
  await button(page, "Uncordon anyway").click();
  await expect(page.getByRole("dialog")).toBeHidden();
  await visit(page, `${NODES}/worker-1`);
  await button(page, "Uncordon").click();
  await expect.poll(() => cordoned(sandbox), "a sound node takes one click").toBe("");

  await kubectl("apply -f -", daemonSet("refused", { extra: "      nodeSelector: {kubernetes.io/hostname: worker-1}\n      serviceAccountName: absent" }));
  await expect(page.getByText("refused not ready")).toBeVisible();
  await kubectl("cordon worker-1");
  await button(page, "Uncordon").click();
  await expect(page.getByRole("dialog")).toContainText(`${namespace}/refused (Missing)`);
  await button(page, "Uncordon anyway").click();
  await expect.poll(() => cordoned(sandbox)).toBe("");
  await kubectl("delete daemonset refused");
});

test("the list shows and filters versions, and a new node says which agent it is waiting for", async ({ page, sandbox, kubectl }) => {
  await rollOut(kubectl, "unrelated");
  await kubectl("apply -f -", daemonSet("a-bystander", { image: "agent:unready", extra: "      nodeSelector: {new: node}\n      tolerations: [{operator: Exists}]" }));
  await kubectl("apply -f -", daemonSet("cilium", { image: "agent:unready", extra: "      nodeSelector: {new: node}\n      tolerations: [{key: node.cilium.io/agent-not-ready, operator: Exists}]" }));
  const { metadata, status } = await sandbox.request("/api/v1/nodes/worker-1");
  await sandbox.request("/api/v1/nodes", {
    metadata: { name: "joining", labels: { ...metadata.labels, "kubernetes.io/hostname": "joining", new: "node" } },
    spec: { taints: [{ key: "node.cilium.io/agent-not-ready", effect: "NoSchedule" }] },
    status: { ...status, nodeInfo: { ...status.nodeInfo, kernelVersion: "6.12.0-1" } },
  });
  try {
    await visit(page, NODES);
    await expect(page.getByRole("row", { name: /joining/ })).toContainText("Waiting for cilium and 1 more");
    await page.getByLabel("Show versions").check();
    await expect(page.getByRole("row", { name: /joining/ })).toContainText(`${status.nodeInfo.kubeletVersion}${status.nodeInfo.osImage}6.12.0-1`);
    await link(page, "6.12.0").first().click();
    await expect.poll(() => names(page)).not.toContain("joining");
    await page.getByRole("link", { name: /^Only 6\.12\.0/ }).click();
    await link(page, "6.12.0-1").click();
    await expect.poll(() => names(page)).toEqual(["joining"]);
  } finally {
    await kubectl("delete node/joining");
    await kubectl("delete daemonsets --all");
    await kubectl("delete pods --all --force");
  }
});
