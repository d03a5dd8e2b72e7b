// Placement and node care: labels, affinity, cordon, drain, delete and join.

import { CLUSTER, LIST, button, cells, expect, link, test, visit } from "./support/fixtures.js";
import { add, addPair, field, fill, group, pick } from "./support/form.js";
import { applyAndClose, applyAndLeave, editScheduling, forecast, nodesOf, podNames, startWorkload, untilOn, workers } from "./support/placement.js";

test("workloads are placed, and a node is cordoned, drained, deleted and invited back", async ({ page, context, sandbox, namespace, kubectl }) => {
  test.slow();
  await visit(page, LIST);
  const [probe, web] = [`daemonsets/${namespace}/probe`, `deployments/${namespace}/web`];
  const dialog = page.getByRole("dialog");
  const review = async (...effects) => {
    await button(page, "Review plan").click();
    expect(await forecast(page)).toEqual(effects);
  };
  const addNodeRule = async (kind) => {
    const rule = await add(group(page, `${kind} node affinity`), "Add rule", "Rule 1");
    await pick(rule, "Label", "disktype");
    await button(rule, "Add value").click();
    await pick(rule, "Value 1", "ssd");
  };

  await test.step("label two nodes", async () => {
    await link(page, "Nodes").click();
    for (const node of workers(1, 2)) await page.getByLabel(`Select ${node}`).check();
    await button(page, "Edit labels").click();
    await expect(field(group(dialog, "Labels"), "Key 1")).toBeVisible();
    await addPair(dialog, "Labels", "disktype", "ssd", (await group(dialog, "Labels").getByLabel(/^Key \d+$/).count()) + 1);
    await review();
    await applyAndClose(page, "Apply changes");
    await page.getByLabel("Label selector").fill("disktype=ssd");
    await expect.poll(async () => (await cells(page, "Nodes")).map(([name]) => name)).toEqual(workers(1, 2));
  });

  await test.step("place by name, by selector and by required affinity", async () => {
    await startWorkload(page, "daemonsets", { Name: "probe", Namespace: namespace });
    await pick(page, "Node name", "worker-3");
    await expect(page.getByText("Puts a pod on 1 of 8 nodes")).toBeVisible();
    await review("Start probe worker-3");
    await applyAndLeave(page, "Create DaemonSet");
    await untilOn(kubectl, "probe", workers(3));
    await expect(page.getByText("5 nodes: nodeName is worker-3")).toBeVisible();

    await editScheduling(page, probe);
    await fill(page, { "Node name": "" });
    await addPair(page, "Node selector", "disktype", "ssd");
    await review("Remove probe worker-3", "Start probe worker-1", "Start probe worker-2");
    await applyAndLeave(page, "Update DaemonSet");
    await untilOn(kubectl, "probe", workers(1, 2));

    await editScheduling(page, probe);
    await group(page, "Node selector").getByRole("button", { name: /^Remove/ }).click();
    await addNodeRule("Required");
    await review("Replace probe worker-1", "Replace probe worker-2");
    await applyAndLeave(page, "Update DaemonSet");
    await kubectl("rollout status daemonset/probe --timeout=120s");
  });

  await test.step("remove a label, and see what changes", async () => {
    await visit(page, `${CLUSTER}/nodes/worker-2`);
    await button(page, "Edit labels").click();
    await expect(field(group(dialog, "Labels"), "Key 3")).toHaveValue("disktype");
    await group(dialog, "Labels").getByRole("button", { name: /^Remove/ }).nth(2).click();
    await review("Remove probe worker-2");
    await applyAndClose(page, "Update Node");
    await untilOn(kubectl, "probe", workers(1));
    await expect(page.getByRole("region", { name: "DaemonSets" })).toContainText(/Not selected.*probe node affinity needs disktype/);
  });

  await test.step("put a Deployment beside it, then away from it", async () => {
    await startWorkload(page, "deployments", { Name: "web", Namespace: namespace, Replicas: "6" });
    await addPair(await add(group(page, "Required pod affinity"), "Add rule", "Rule 1"), "Labels of the other pods", "app", "probe");
    await button(page, "Review plan").click();
    await expect(page.getByRole("region", { name: "Eligible nodes" })).toContainText(/Can run on 1 of 8 nodes\s*worker-1/);
    await applyAndLeave(page, "Create Deployment");
    await untilOn(kubectl, "web", workers(1, 1, 1, 1, 1, 1));

    await editScheduling(page, web);
    await button(group(page, "Required pod affinity"), "Remove Rule 1").click();
    await addPair(await add(group(page, "Required pod anti-affinity"), "Add rule", "Rule 1"), "Labels of the other pods", "app", "probe");
    await button(page, "Review plan").click();
    await expect(page.getByRole("region", { name: "Eligible nodes" })).toContainText("Can run on 5 of 8 nodes");
    await applyAndLeave(page, "Update Deployment");
    await kubectl("rollout status deployment/web --timeout=120s");
    await expect.poll(() => nodesOf(kubectl, "web")).toEqual(Array(6).fill(expect.stringMatching(/^worker-[2-6]$/)));
  });

  await test.step("a preferred affinity keeps it from no node, but other pods' anti-affinity does", async () => {
    await editScheduling(page, probe);
    await button(group(page, "Required node affinity"), "Remove Rule 1").click();
    await addNodeRule("Preferred");
    await expect(page.getByText("Puts a pod on 6 of 8 nodes")).toBeVisible();
    const shunning = [...new Set(await nodesOf(kubectl, "web"))];
    await button(page, "Review plan").click();
    expect((await forecast(page)).filter((line) => line.startsWith("Stay pending"))).toEqual(shunning.map((node) => `Stay pending probe ${node}`));
    await applyAndLeave(page, "Update DaemonSet");
    await expect(page.getByRole("region", { name: "Every node, explained" })).toContainText(/anti-affinity of another pod .* keeps this pod out.*Latest event, FailedScheduling/);

    await editScheduling(page, web);
    await button(group(page, "Required pod anti-affinity"), "Remove Rule 1").click();
    await button(page, "Review plan").click();
    await applyAndLeave(page, "Update Deployment");
    await kubectl("rollout status deployment/web --timeout=120s");
    await kubectl("rollout status daemonset/probe --timeout=120s");
    await untilOn(kubectl, "probe", workers(1, 2, 3, 4, 5, 6));
    await expect.poll(() => nodesOf(kubectl, "web")).toHaveLength(6);
  });

  const [node] = await nodesOf(kubectl, "web");
  const onNode = () => podNames(kubectl, `spec.nodeName=${node}`);
  await test.step("cordon and uncordon", async () => {
    const before = await onNode();
    await visit(page, `${CLUSTER}/nodes/${node}`);
    await button(page, "Cordon").click();
    await expect(page.getByText("Cordoned", { exact: true })).toBeVisible();
    await kubectl("scale deployment/web --replicas=18");
    await kubectl("rollout status deployment/web --timeout=120s");
    expect(await onNode()).toEqual(before);
    await button(page, "Uncordon").click();
    await expect(button(page, "Cordon")).toBeVisible();
    expect(await sandbox.kubectl(`get node ${node} -o jsonpath={.spec.unschedulable}`)).toBe("");
  });

  await test.step("drain it, from a tab that is closed meanwhile", async () => {
    const spec = { nodeName: node, volumes: [{ name: "scratch", emptyDir: {} }], containers: [{ name: "main", image: "app:1" }] };
    await kubectl("create -f -", JSON.stringify({ apiVersion: "v1", kind: "Pod", metadata: { name: "bare" }, spec }));
    await kubectl("create poddisruptionbudget web --selector=app=web --min-available=18");
    await kubectl("wait --for=jsonpath={.status.currentHealthy}=18 poddisruptionbudget/web");
    const tab = await context.newPage();
    await visit(tab, page.url());
    await button(tab, "Drain").click();
    await expect(tab.getByText("Some pods need your consent")).toBeVisible();
    const verdicts = new Set((await cells(tab, "Verdict for each pod")).map(([verdict, pod]) => `${verdict} ${pod.split(/[/]/)[1].split("-")[0]}`));
    expect(verdicts).toEqual(new Set(["Needs consent bare", "Blocked web", "Skip probe"]));
    await tab.getByRole("checkbox", { name: /emptyDir/ }).check();
    await tab.getByRole("checkbox", { name: /without a controller/ }).check();
    await button(tab, "Drain node").click();
    await expect(tab.getByRole("dialog")).toContainText("disruption budget web");
    await tab.close();

    await kubectl("delete poddisruptionbudget/web");
    await expect(page.getByRole("region", { name: `Drain of ${node}` })).toContainText("Drained");
    expect(await onNode()).toEqual([expect.stringMatching(/^probe-/)]);
    await kubectl("rollout status deployment/web --timeout=120s");
  });

  await test.step("delete it, and get a join command", async () => {
    await button(page, "Delete").click();
    expect(await forecast(page)).toEqual([`Remove probe ${node}`]);
    await expect(button(page, "Delete node")).toBeDisabled();
    await dialog.getByLabel(`Type “${node}” to confirm`).fill(node);
    await button(page, "Delete node").click();
    await expect(dialog).toContainText(/The node was deleted.*restart kubelet/);
    expect(await sandbox.kubectl("get nodes -o name")).not.toContain(node);

    await link(page, "Get a join command").click();
    await page.getByLabel("Description").fill("<b>rack 7</b>");
    await button(page, "Create token").click();
    const command = page.getByRole("region", { name: "Join command" });
    await expect(command).toContainText(/kubeadm join 127.0.0.1:\d+ --token \w{6}\.\w{16} --discovery-token-ca-cert-hash sha256:[0-9a-f]{64}/);
    const [, id] = (await command.textContent()).match(/--token (\w+)/);
    await expect.poll(async () => (await cells(page, "Bootstrap tokens")).map((row) => row.slice(0, 4))).toEqual([[id, "Ready", expect.stringMatching(/^in 2[34]h$/), "<b>rack 7</b>"]]);
    await button(page, "Revoke").click();
    await button(page, "Revoke token").click();
    await expect(page.getByText("No tokens")).toBeVisible();
    expect(await sandbox.kubectl("-n kube-system get secrets -o name")).not.toContain(id);
  });
});
