// Taints and tolerations, and the gaps that they leave.

import { CLUSTER, LIST, WORKERS, button, cells, expect, link, rollOut, test, visit } from "./support/fixtures.js";
import { add, fill, group } from "./support/form.js";
import { applyAndClose, applyAndLeave, editScheduling, forecast, nodesOf, planTaint, podNames, startWorkload, untilOn, workers } from "./support/placement.js";

const CONTROL_PLANE = "node-role.kubernetes.io/control-plane";
const ALL_WORKERS = workers(1, 2, 3, 4, 5, 6);

test.afterEach(({ kubectl }) => kubectl("delete daemonsets,deployments --all --cascade=foreground"));

const taintsOf = async (sandbox, node) => JSON.parse(await sandbox.kubectl(`get node ${node} -o json`)).spec.taints;

test("a taint is saved, a second with its key and effect is refused, and one with another effect is kept", async ({ page, sandbox }) => {
  await planTaint(page, "worker-6", "team=db");
  await applyAndClose(page, "Update Node");
  await page.reload();
  await expect(page.getByText("team=db:NoSchedule")).toBeVisible();

  await planTaint(page, "worker-6", "team=web:NoSchedule");
  await expect(page.getByRole("dialog")).toContainText(/Will fail.*team=db:NoSchedule/);
  await expect(button(page, "Update Node")).toBeDisabled();
  await planTaint(page, "worker-6", "team=db:Never");
  await expect(page.getByRole("alert")).toContainText("team=db:Never");
  await planTaint(page, "worker-6", "team=db:NoExecute");
  await applyAndClose(page, "Update Node");
  expect(await taintsOf(sandbox, "worker-6")).toMatchObject(["NoExecute", "NoSchedule"].map((effect) => ({ key: "team", value: "db", effect })));

  await button(page, "Edit taints").click();
  await page.getByRole("checkbox", { name: "Remove team=db:NoExecute" }).check();
  await button(page, "Review plan").click();
  await applyAndClose(page, "Update Node");
  expect(await taintsOf(sandbox, "worker-6")).toMatchObject([{ effect: "NoSchedule" }]);
  await sandbox.kubectl("taint node worker-6 team-");
});

test("a gap leads from the coverage page to its cause, and a fix closes it", async ({ page, namespace, kubectl }) => {
  await visit(page, LIST);
  await rollOut(kubectl, "agent");
  await link(page, "Coverage").click();
  await expect.poll(() => cells(page, "Coverage")).toEqual([[`agent ${namespace}`, "2 of 3 1 accepted", "2 of 2", "2 of 2", expect.stringContaining("is not tolerated")]]);
  await link(page, "agent").click();
  await expect(page.getByText("1 node: taint nvidia.com/gpu=true:NoSchedule is not tolerated")).toBeVisible();
  await button(page, "Tolerate nvidia.com/gpu=true:NoSchedule").click();
  expect(await forecast(page)).toEqual([...ALL_WORKERS.map((node) => `Replace agent ${node}`), "Start agent gpu-1"]);
  await expect(page.getByRole("region", { name: "The same with kubectl" })).not.toContainText('"remove"');
  await button(page, "Update DaemonSet").click();
  await expect(page.getByText(`${WORKERS + 1} nodes: the pod is ready`)).toBeVisible();
});

test("taints keep pods away and evict them, as the plans say", async ({ page, sandbox, namespace, kubectl }) => {
  test.slow();
  const [agent, web] = [`daemonsets/${namespace}/agent`, `deployments/${namespace}/web`];
  const toleration = group(page, "Toleration 1");
  await rollOut(kubectl, "agent");

  await test.step("NoSchedule lets running pods stay, and keeps new ones away", async () => {
    const before = await podNames(kubectl);
    await planTaint(page, "worker-1", "memory=low:NoSchedule");
    await expect(page.getByText("No pod starts, stops or is replaced.")).toBeVisible();
    await applyAndClose(page, "Update Node");
    await expect(page.getByRole("region", { name: "DaemonSets" })).toContainText("Runs until deleted");
    expect(await podNames(kubectl)).toEqual(before);

    await startWorkload(page, "deployments", { Name: "web", Namespace: namespace });
    await button(group(page, "Node selector"), "Add node label").click();
    await fill(group(page, "Node selector"), { "Key 1": "kubernetes.io/hostname", "Value 1": "worker-1" });
    await button(page, "Review plan").click();
    await expect(page.getByRole("alert")).toContainText("No node can run this workload's pods");
    await applyAndLeave(page, "Create Deployment");
    await untilOn(kubectl, "web", ["none"]);
  });

  await test.step("an Equal toleration, then an Exists one, then none", async () => {
    const stored = async () => JSON.parse(await kubectl("get deployment/web -o json")).spec.template.spec.tolerations;
    const update = async (eligible, nodes) => {
      await button(page, "Review plan").click();
      await expect(page.getByRole("region", { name: "Eligible nodes" })).toContainText(`Can run on ${eligible} of 8`);
      await applyAndLeave(page, "Update Deployment");
      await untilOn(kubectl, "web", nodes);
    };
    await editScheduling(page, web);
    await add(page, "Add toleration", "Toleration 1", { "Taint key": "memory", Value: "low", Effect: "NoSchedule" });
    await update(1, workers(1));
    expect(await stored()).toEqual([{ key: "memory", operator: "Equal", value: "low", effect: "NoSchedule" }]);

    await editScheduling(page, web);
    await fill(toleration, { Value: "", Operator: "Exists" });
    await update(1, workers(1));
    expect(await stored()).toEqual([{ key: "memory", operator: "Exists", effect: "NoSchedule" }]);
    await kubectl("rollout status deployment/web --timeout=120s");

    await editScheduling(page, web);
    await button(page, "Remove Toleration 1").click();
    await update(0, ["none", "worker-1"]);
    await kubectl("delete deployment/web --cascade=foreground");
    await sandbox.kubectl("taint node worker-1 memory-");
  });

  await test.step("pods arrive when the control-plane taint is removed by key", async () => {
    await planTaint(page, "control-plane-1", `${CONTROL_PLANE}-`);
    expect(await forecast(page)).toEqual(["Start agent control-plane-1"]);
    await applyAndClose(page, "Update Node");
    await untilOn(kubectl, "agent", ["control-plane-1", ...ALL_WORKERS]);
  });

  await test.step("NoExecute evicts just the pods that the plan names", async () => {
    const tolerating = (effect) => ({ extra: `      tolerations: [{key: ${CONTROL_PLANE}, operator: Exists, effect: ${effect}}]` });
    await rollOut(kubectl, "mistaken", tolerating("NoSchedule"));
    await rollOut(kubectl, "tolerant", tolerating("NoExecute"));
    await expect(page.getByRole("region", { name: "DaemonSets" }).getByText("Running")).toHaveCount(3);
    const before = await podNames(kubectl);
    await planTaint(page, "control-plane-1", `${CONTROL_PLANE}:NoExecute`);
    expect(await forecast(page)).toEqual(["Evict agent control-plane-1", "Evict mistaken control-plane-1"]);
    await expect(page.getByRole("alert")).toContainText(/The pod's NoSchedule toleration does not cover.*mistaken/);
    const named = (await cells(page, "What happens to pods")).map(([, , , where]) => where.split(" ")[0]);
    await applyAndClose(page, "Update Node");
    await expect.poll(() => podNames(kubectl)).toEqual(before.filter((name) => !named.includes(name)));
    expect(await nodesOf(kubectl, "tolerant")).toContain("control-plane-1");
  });

  await test.step("a bare Exists tolerates everything, and seconds bring a warning", async () => {
    await editScheduling(page, agent);
    await add(page, "Add toleration", "Toleration 1", { Operator: "Exists" });
    await expect(page.getByText("Puts a pod on 8 of 8 nodes")).toBeVisible();
    await button(page, "Review plan").click();
    await applyAndLeave(page, "Update DaemonSet");
    await untilOn(kubectl, "agent", ["control-plane-1", "gpu-1", ...ALL_WORKERS]);

    await editScheduling(page, agent);
    await fill(toleration, { Effect: "NoExecute", Seconds: "30" });
    await button(page, "Review plan").click();
    await expect(page.getByRole("alert")).toContainText(/Evict-and-return loop.*after 30 s/);
  });
});

test("a StatefulSet and a bare pod have a list, a page, YAML, logs and delete", async ({ page, namespace, kubectl }) => {
  await startWorkload(page, "statefulsets", { Name: "db", Namespace: namespace });
  await button(page, "Review plan").click();
  await applyAndLeave(page, "Create StatefulSet");
  await link(page, "Logs of db-0").click();
  await expect(page.getByText("Following")).toBeVisible();
  await link(page, "StatefulSets").first().click();
  await link(page, "db").click();
  await button(page, "Delete StatefulSet").click();
  await page.getByLabel("Type “db” to confirm").fill("db");
  await button(page.getByRole("dialog"), "Delete StatefulSet").click();
  await expect(page.getByText("No StatefulSets yet")).toBeVisible();

  await kubectl("run bare --image=app:1");
  await visit(page, `${CLUSTER}/pods?namespace=${namespace}`);
  await link(page, "bare").click();
  await link(page, "YAML").click();
  await expect(page.getByText("image: app:1")).toBeVisible();
  await button(page, "Delete Pod").click();
  await expect(page.getByRole("alert")).toContainText("it will not come back");
  await button(page.getByRole("dialog"), "Delete Pod").click();
  await expect.poll(() => kubectl("get pods -o name")).toBe("");
});
