// What counts as a gap in coverage or as a node's problem, and accepting a gap that is meant.

import { CLUSTER, LIST, WORKERS, button, daemonSet, expect, link, rollOut, test, visit } from "./support/fixtures.js";
import { ROLLCALL, run } from "./support/processes.js";

const card = (page, name) => page.getByRole("region", { name, exact: true });
const gaps = (page) => card(page, "Gaps in coverage");
const verdicts = (page) => card(page, "Every node, explained").getByRole("listitem");
const annotation = (kubectl, name) => kubectl(`get daemonset/${name} -o json`).then((text) => JSON.parse(text).metadata.annotations["rollcall.internal/accepted-gaps"]);

async function apply(page) {
  await button(page.getByRole("dialog"), "Update DaemonSet").click();
  await expect(page.getByRole("dialog")).toBeHidden();
}

async function accept(page, reason) {
  await button(page, "Accept this gap").click();
  await page.getByLabel("Why is no pod needed there?").fill(reason);
  await button(page, "Review plan").click();
  await apply(page);
}

test.afterEach(({ kubectl }) => kubectl("delete daemonsets --all"));

test("a gap is accepted with a reason, and the control plane's is meant until somebody says otherwise", async ({ page, context, sandbox, namespace, kubectl }) => {
  await rollOut(kubectl, "agent");
  const first = await context.newPage();
  await visit(first, `${LIST}?namespace=${namespace}`);
  await expect(gaps(first).getByRole("listitem")).toHaveText([`${namespace}/agent 1 tainted node`]);

  await visit(page, `${LIST}/${namespace}/agent`);
  const pods = await kubectl("get pods -o name");
  await accept(page, "GPU nodes have <b>their own</b> agent");
  await expect(verdicts(page)).toContainText(["Running", "Accepted gap", "Accepted gap"]);
  await expect(card(page, "Every node, explained")).toContainText("GPU nodes have <b>their own</b> agent");
  await expect(gaps(first)).toHaveText("Gaps in coverageNone");
  expect(Object.values(JSON.parse(await annotation(kubectl, "agent")))).toEqual(["GPU nodes have <b>their own</b> agent"]);

  await test.step("it outlasts its owner's next apply, and programs still read the verdict that they knew", async () => {
    await rollOut(kubectl, "agent");
    const { stdout } = await run(ROLLCALL, ["explain", "agent", "-n", namespace, "-o", "json", "--kubeconfig", sandbox.kubeconfig]);
    const tainted = JSON.parse(stdout).groups.filter(({ verdict }) => verdict === "tainted");
    expect(tainted.map(({ accepted }) => accepted.reason).sort()).toEqual(["GPU nodes have <b>their own</b> agent", null]);
    expect(await kubectl("get pods -o name")).toBe(pods);
  });

  const controlPlane = verdicts(page).filter({ hasText: "node-role.kubernetes.io/control-plane" });
  await controlPlane.getByText("Options").click();
  await button(controlPlane, "Count as a gap").click();
  await apply(page);
  await expect(gaps(first).getByRole("listitem")).toHaveText([`${namespace}/agent 1 tainted node`]);

  await kubectl("annotate daemonset/agent --overwrite rollcall.internal/accepted-gaps=gpu");
  await expect(card(page, "Every node, explained")).toContainText("rollcall.internal/accepted-gaps cannot be read");
  await button(page, "Accept this gap").click();
  await page.getByLabel("Why is no pod needed there?").fill("another reason");
  await button(page, "Review plan").click();
  await expect(page.getByRole("dialog").getByRole("alert"), "what is there is not written over").toContainText("cannot be read");
});

test("an accepted gap outlasts a server-side apply, and the plan warns only if the owner sets the annotation itself", async ({ page, namespace, kubectl }) => {
  const applyAsFlux = (annotations) => {
    const manifest = daemonSet("agent", { labels: `{kustomize.toolkit.fluxcd.io/name: agents}\n  annotations: ${JSON.stringify(annotations)}` });
    return kubectl("apply --server-side --force-conflicts --field-manager=kustomize-controller -f -", manifest);
  };
  const review = async () => {
    await button(page, "Accept this gap").click();
    await page.getByLabel("Why is no pod needed there?").fill("meant");
    await button(page, "Review plan").click();
    await expect(button(page, "Update DaemonSet")).toBeEnabled();
  };
  await applyAsFlux({});
  await visit(page, `${LIST}/${namespace}/agent`);
  await review();
  await expect(page.getByRole("dialog")).not.toContainText("Flux");
  await apply(page);
  await applyAsFlux({ release: "next" });
  expect(await annotation(kubectl, "agent")).toContain("meant");

  await applyAsFlux({ "rollcall.internal/accepted-gaps": "{}" });
  await review();
  await expect(page.getByRole("dialog")).toContainText("Flux");
});

test("an agent without nodes is a gap until that is accepted, and a selector's fixes do not crowd a healthy one", async ({ page, context, namespace, kubectl }) => {
  await kubectl("label node/worker-1 tier=edge");
  await rollOut(kubectl, "edge", { extra: "      nodeSelector: {tier: edge}" });
  await kubectl("apply -f -", daemonSet("add-on", { labels: "{addonmanager.kubernetes.io/mode: Reconcile}", extra: "      nodeSelector: {tier: none}" }));
  const first = await context.newPage();
  await visit(first, `${LIST}?namespace=${namespace}`);
  await expect(gaps(first)).toHaveText("Gaps in coverageNone");
  await visit(page, `${LIST}/${namespace}/edge`);
  await expect(verdicts(page).first()).toContainText("Running");
  await expect(card(page, "Every node, explained").getByRole("button")).toHaveCount(0);

  await kubectl("label node/worker-1 tier-");
  await expect(gaps(first).getByRole("listitem")).toHaveText([`${namespace}/edge Runs on no node`]);
  await link(first, "Coverage").click();
  await expect(first.getByRole("row", { name: /^edge/ })).toContainText("Runs on no node");
  await expect(button(page, "Add label tier=edge").first()).toBeVisible();
  await accept(page, "The edge pool scales to zero");
  await expect(first.getByText("No gaps")).toBeVisible();
});

test("a pod that stays under a taint counts only while it works", async ({ page, namespace, kubectl }) => {
  await kubectl("apply -f -", daemonSet("agent", { image: "agent:unready", extra: "      nodeSelector: {kubernetes.io/hostname: worker-2}" }));
  await visit(page, `${CLUSTER}/coverage`);
  const row = page.getByRole("row", { name: new RegExp(`^agent ${namespace}`) });
  await expect(row).toContainText(/0 of 1.*the pod is there, and is not ready/);
  await kubectl("taint node worker-2 retired=yes:NoSchedule");
  try {
    // A NoSchedule taint alone does not make the controller count again.
    await kubectl("annotate daemonset/agent touched=yes");
    await expect.poll(() => kubectl("get daemonset/agent -o jsonpath={.status.numberMisscheduled}")).toBe("1");
    await visit(page, `${CLUSTER}/coverage`);
    await expect(row).toContainText(/0 of 1.*the pod is there, and is not ready/);
    await visit(page, `${LIST}?namespace=${namespace}`);
    await expect(page.getByRole("row", { name: /agent/ })).toContainText("Not all available");
    await expect(gaps(page).getByRole("listitem")).toHaveText([`${namespace}/agent 1 node`]);
  } finally {
    await kubectl("taint node worker-2 retired-");
  }
});

test("a node's conditions are read by what they mean", async ({ page, kubectl }) => {
  const set = (node, conditions) => kubectl(`patch node/${node} --subresource=status -p ${JSON.stringify({ status: { conditions: Object.entries(conditions).map(([type, status]) => ({ type, status })) } })}`);
  await set("worker-3", { KernelDeadlock: "True" });
  await set("worker-4", { NetworkUnavailable: "True" });
  await set("worker-5", { SysctlChanged: "True", StorageReady: "True", EtcdIsVoter: "True" });
  try {
    await visit(page, `${CLUSTER}/nodes?only=unhealthy`);
    await expect(page.locator("tbody tr")).toContainText([/worker-3.*KernelDeadlock/, /worker-4.*Network unavailable/]);
    await expect(page.locator("tbody tr")).toHaveCount(2);
    await visit(page, `${CLUSTER}/nodes/worker-5`);
    await expect(page.getByText("SysctlChanged")).toBeVisible();
    await expect(page.locator("main .tone-bad")).toHaveCount(0);
  } finally {
    await set("worker-3", { KernelDeadlock: "False" });
    await set("worker-4", { NetworkUnavailable: "False" });
  }
  await expect.poll(() => kubectl("get node/worker-4 -o jsonpath={.spec.taints}")).toBe("");
});

test("a drain counts its blocked pods apart, and knows a pod whose DaemonSet is of another API group", async ({ page, namespace, kubectl }) => {
  const pod = (name, metadata) => JSON.stringify({ apiVersion: "v1", kind: "Pod", metadata: { name, ...metadata }, spec: { nodeName: `worker-${WORKERS}`, containers: [{ name: "main", image: "agent:1" }] } });
  const owner = { apiVersion: "apps.kruise.io/v1alpha1", kind: "DaemonSet", name: "advanced", uid: "0b0e7a52-6c0c-4a4c-9d55-1f0f6f1a0001", controller: true };
  await kubectl("create -f -", pod("foreign", { ownerReferences: [owner] }) + pod("kept", { labels: { app: "kept" }, ownerReferences: [{ ...owner, kind: "CloneSet" }] }));
  await kubectl("wait --for=condition=Ready pod/foreign pod/kept");
  await kubectl("create poddisruptionbudget kept --selector=app=kept --min-available=1");
  await visit(page, `${CLUSTER}/pods/${namespace}/foreign`);
  await expect(card(page, "Specification")).toContainText("DaemonSet.apps.kruise.io advanced");
  await expect(link(page, "advanced")).toHaveCount(0);

  await visit(page, `${CLUSTER}/nodes/worker-${WORKERS}`);
  await button(page, "Drain").click();
  await expect(page.getByRole("dialog")).toContainText("1 to evict, 1 blocked by a disruption budget");
  await expect(page.getByRole("dialog").getByRole("checkbox")).toHaveCount(0);
  await kubectl("delete pods foreign kept --wait=false");
});

test("coverage does not improve when the node of a broken pod dies", async ({ page, namespace, kubectl }) => {
  const report = (status) => kubectl(`patch node/worker-3 --subresource=status -p ${JSON.stringify({ status: { conditions: [{ type: "Ready", status }] } })}`);
  await kubectl("apply -f -", daemonSet("agent", { image: "agent:unready", extra: "      nodeSelector: {kubernetes.io/hostname: worker-3}" }));
  await visit(page, `${CLUSTER}/coverage`);
  const row = page.getByRole("row", { name: new RegExp(`^agent ${namespace}`) });
  await expect(row).toContainText(/0 of 1.*the pod is there, and is not ready/);
  await report("False");
  try {
    await expect(row).toContainText(/0 of 1.*neither is the node/);
  } finally {
    await report("True");
  }
});
