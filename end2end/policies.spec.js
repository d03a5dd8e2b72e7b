// Plans among policies: refusals, preemption, and making room.

import { CLUSTER, LIST, button, cells, daemonSet, expect, rollOut, test, typeManifest, untilReady, visit } from "./support/fixtures.js";
import { field, fill, step } from "./support/form.js";
import { forecast, nodesOf, podNames, untilOn, workers } from "./support/placement.js";
import { startConsole } from "./support/processes.js";

const cpu = (cores) => `          resources: {requests: {cpu: "${cores}"}}\n`;
const explained = (page) => page.getByRole("region", { name: "Every node, explained" });
const shot = (page, name) => page.screenshot({ path: test.info().outputPath(`${name}.png`) });

test("a refused pod is shown beside the form and in the plan, and is mended on the object that refuses it", async ({ page, namespace, kubectl }) => {
  await kubectl("create quota small --hard=pods=4");
  await kubectl("wait resourcequota/small --for=jsonpath={.status.used.pods}=0");
  await visit(page, `${LIST}/new`);
  await fill(page, { Name: "agent", Namespace: namespace });
  await step(page, "Containers");
  await field(page, "Image").fill("agent:1");
  await expect(page.getByRole("complementary", { name: "Summary" })).toContainText("exceeded quota: small");
  await shot(page, "form");

  await button(page, "Review plan").click();
  expect((await forecast(page)).map((line) => line.split(" ")[0])).toEqual(["Refused", "Refused", "Start", "Start", "Start", "Start"]);
  await expect(page.getByText("Raise quota small, or lower")).toBeVisible();
  await shot(page, "plan");
  await button(page, "Create DaemonSet").click();

  await expect(explained(page)).toContainText("2 nodes: the cluster refuses the pod: exceeded quota: small");
  await shot(page, "explained");
  await button(page, "Raise quota small to pods=6").click();
  await button(page, "Update ResourceQuota").click();
  await kubectl("wait resourcequota/small --for=jsonpath={.status.hard.pods}=6");
  await kubectl("rollout status daemonset/agent --timeout=200s");
});

test("a workload whose pods are refused does not read as rolling out, and its node counts as a gap", async ({ page, namespace, kubectl }) => {
  const status = async () => (await cells(page, /DaemonSets|Deployments/)).map((row) => row[2]);
  const attention = page.getByRole("group", { name: "Needs attention" });
  const everywhere = "      tolerations: [{operator: Exists}]\n";
  await rollOut(kubectl, "agent", { extra: everywhere });
  await kubectl("apply -f -", daemonSet("agent", { extra: `${everywhere}      serviceAccountName: absent` }));
  await visit(page, `${LIST}?namespace=${namespace}`);
  await expect.poll(status).toEqual(["Pods refused"]);
  await expect(attention.getByRole("listitem")).toHaveText([`${namespace}/agent Pods refused`, `${namespace}/agent 1 node`]);
  await shot(page, "list");

  // The event of the refusal outlasts it.
  await kubectl("apply -f -", daemonSet("agent", { image: "agent:unready", extra: `${everywhere}      serviceAccountName: default` }));
  await expect.poll(status).toEqual(["Rolling out"]);
  await kubectl("delete daemonset/agent");

  await kubectl("create quota none --hard=pods=0");
  await kubectl("wait resourcequota/none --for=jsonpath={.status.hard.pods}=0");
  await kubectl("create deployment web --image=app:1");
  await visit(page, `${CLUSTER}/deployments?namespace=${namespace}`);
  await expect.poll(status).toEqual(["Pods refused"]);
});

test("an update whose pods would be refused, and a name that is taken, each have to be confirmed", async ({ page, namespace, kubectl }) => {
  await rollOut(kubectl, "agent");
  await kubectl(`label namespace ${namespace} pod-security.kubernetes.io/enforce=baseline`);
  const review = async (extra) => {
    await typeManifest(page, daemonSet("agent", { image: "agent:2", extra }).replace("  name: agent", `  name: agent\n  namespace: ${namespace}`));
    await button(page, "Review plan").click();
    await expect(button(page, "Update DaemonSet")).toBeDisabled();
    await expect(page.getByText("Type the confirmation first.")).toBeVisible();
  };
  await visit(page, `${LIST}/new?view=yaml`);
  await review("");
  await expect(page.getByText(`DaemonSet ${namespace}/agent already exists`)).toBeVisible();

  await button(page, "Back to editor").click();
  await review("      hostPID: true\n");
  await expect(page.getByText("1 pod will go down and stay down")).toBeVisible();
  await expect(page.getByText("violates PodSecurity").first()).toBeVisible();
  await shot(page, "outage");
  await page.getByLabel("Type “agent” to confirm").fill("agent");
  await expect(button(page, "Update DaemonSet")).toBeEnabled();
});

test("preemption needs consent, and making room survives the death of its console", async ({ page, browser, sandbox, namespace, kubectl }) => {
  const pod = (cores, more) => ({ containers: [{ name: "main", image: "app:1", resources: { requests: { cpu: cores } } }], ...more });
  const selector = { matchLabels: { app: "db" } };
  const template = { metadata: { labels: selector.matchLabels }, spec: pod("2") };
  const create = (...objects) => kubectl("create -f -", objects.map((object) => JSON.stringify(object)).join(""));
  await create(...workers(1, 2).map((nodeName) => ({ apiVersion: "v1", kind: "Pod", metadata: { name: nodeName }, spec: pod("5", { nodeName, priorityClassName: "system-node-critical" }) })));
  await kubectl(`cordon ${workers(3, 4, 5, 6).join(" ")}`);
  await kubectl(`wait node ${workers(3, 4, 5, 6).join(" ")} --for=jsonpath={.spec.taints[0].effect}=NoSchedule`);
  await create(
    { apiVersion: "apps/v1", kind: "Deployment", metadata: { name: "db" }, spec: { replicas: 2, selector, template } },
    { apiVersion: "policy/v1", kind: "PodDisruptionBudget", metadata: { name: "db" }, spec: { maxUnavailable: 1, selector } },
  );
  await untilOn(kubectl, "db", workers(1, 2));
  await kubectl("wait pdb/db --for=jsonpath={.status.currentHealthy}=2");
  await kubectl(`uncordon ${workers(3, 4, 5, 6).join(" ")}`);
  await kubectl("apply -f -", daemonSet("agent", { extra: cpu(2) }));
  const address = `${LIST}/${namespace}/agent`;
  await visit(page, address);
  await expect(explained(page)).toContainText("2 nodes: insufficient cpu for the pod's request of 2");
  await expect(explained(page)).toContainText("4 nodes: the pod is ready");
  await shot(page, "pending");

  await button(page, "Preempt other pods").click();
  await expect(page.getByText(`This breaks PodDisruptionBudget ${namespace}/db`)).toBeVisible();
  expect((await forecast(page)).filter((line) => line.startsWith("Evict"))).toEqual(["Evict db worker-1", "Evict db worker-2"]);
  await expect(button(page, "Update DaemonSet")).toBeDisabled();
  await shot(page, "preempt");
  await page.getByLabel("Let the scheduler preempt these pods").check();
  await expect(button(page, "Update DaemonSet")).toBeEnabled();
  await button(page, "Cancel").click();

  // A finalizer keeps the first pod from going, so that the console dies in the middle of its work.
  const held = (await podNames(kubectl, "spec.nodeName=worker-1")).find((name) => name.startsWith("db"));
  const setFinalizers = (finalizers) => kubectl(`patch pod ${held} --type=merge -p ${JSON.stringify({ metadata: { finalizers } })}`);
  await setFinalizers(["example.com/hold"]);
  const doomed = await startConsole(sandbox.kubeconfig, { delays: "drain-heartbeat=2s" });
  await untilReady(doomed);
  const other = await browser.newPage();
  await other.request.get(doomed.link, { maxRedirects: 0 });
  await visit(other, doomed.origin + address);
  const makeRoom = async (on, count) => {
    await button(explained(on), "Make room").click();
    await expect.poll(() => cells(on, "Verdict for each pod")).toHaveLength(count);
    await shot(on, `room-plan-${count}`);
    await button(on.getByRole("dialog"), "Make room").click();
  };
  await makeRoom(other, 2);
  const progress = page.getByRole("region", { name: "Making room" });
  await expect(progress).toContainText(held);
  await shot(page, "moving");
  await doomed.stop("SIGKILL");
  await other.close();
  await expect(progress).toContainText("Interrupted");
  await shot(page, "interrupted");

  await setFinalizers([]);
  await expect(explained(page)).toContainText("5 nodes: the pod is ready");
  await kubectl("wait pdb/db --for=jsonpath={.status.currentHealthy}=2");
  await button(progress, "Uncordon").click();
  await button(page, "Update Node").click();
  await makeRoom(page, 1);
  await expect(progress).toContainText(/Finished.*Nodes done: 1 of 1/);
  await untilOn(kubectl, "agent", workers(1, 2, 3, 4, 5, 6));
  expect(await nodesOf(kubectl, "db")).toEqual(Array(2).fill(expect.stringMatching(/worker-[3-6]/)));
  expect(await kubectl("get nodes")).not.toContain("SchedulingDisabled");
});
