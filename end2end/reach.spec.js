// Every page, tab and main dialog at three widths, with names as long as a cloud provider's. The pages are read from the
// route table and the tabs from each page, so a new one is checked without being listed here.

import { readFileSync } from "node:fs";

import { CLUSTER, LIST, button, expect, link, test, visit } from "./support/fixtures.js";
import { fill } from "./support/form.js";
import { faultsOfReach } from "./support/reach.js";

const WIDTHS = [1280, 768, 360];
const NAMESPACE = "platform-observability";
const NAME = "opentelemetry-collector-agent";
const NODES = ["ip-10-120-143-201.eu-central-1.compute.internal", "gke-production-europe-west4-highmem-pool-5f3c9a1e-x7kq"];
const REPOSITORY = "123456789012.dkr.ecr.eu-central-1.amazonaws.com/platform/observability/opentelemetry-collector";
const TAGS = ["v0.114.0-build.7", "v0.115.1-unpullable", "v0.116.0"];
const TAINT = { key: "scheduling.platform.example.com/dedicated", value: "machinelearning", effect: "NoSchedule" };
const DAEMON_SET = `${LIST}/${NAMESPACE}/${NAME}`;

const routeTable = readFileSync(`${import.meta.dirname}/../src/app/routes.rs`, "utf8");
const ROUTES = [...routeTable.matchAll(/<Route\s+path=path!\("(.*?)"\)/g)].map(([, path]) => path);

function workload(kind, name, spec) {
  const labels = { "app.kubernetes.io/name": name, "app.kubernetes.io/component": kind.toLowerCase() };
  const container = { name: "collector", image: `${REPOSITORY}:${TAGS[0]}`, envFrom: [{ configMapRef: { name: NAME } }, { secretRef: { name: NAME } }], resources: { requests: { cpu: "100m", memory: "128Mi" } } };
  return { apiVersion: "apps/v1", kind, metadata: { name, labels }, spec: { selector: { matchLabels: labels }, template: { metadata: { labels }, spec: { containers: [container] } }, ...spec } };
}

/** One DaemonSet is stuck on an image that cannot be pulled, and a guard holds the other in its first wave. */
test.beforeAll(async ({ sandbox }) => {
  const kubectl = (line, input) => sandbox.kubectl(`-n ${NAMESPACE} ${line}`, input);
  const { metadata, status } = await sandbox.request("/api/v1/nodes/worker-1");
  const node = (name, taints) => ({ apiVersion: "v1", kind: "Node", metadata: { name, labels: { ...metadata.labels, "kubernetes.io/hostname": name } }, spec: { taints }, status });
  const config = (kind, data) => ({ apiVersion: "v1", kind, metadata: { name: NAME }, [data]: { OTEL_EXPORTER_OTLP_METRICS_DEFAULT_HISTOGRAM_AGGREGATION: REPOSITORY } });
  const guarded = workload("DaemonSet", "runtime-security-sensor", { updateStrategy: { type: "OnDelete" } });
  guarded.metadata.annotations = { "rollcall.internal/waves": "1,50%,100%", "rollcall.internal/soak": "1h" };
  const items = [
    { apiVersion: "v1", kind: "Namespace", metadata: { name: NAMESPACE } },
    ...[node(NODES[0], []), node(NODES[1], [TAINT]), config("ConfigMap", "data"), config("Secret", "stringData")],
    ...[workload("DaemonSet", NAME, { updateStrategy: { rollingUpdate: { maxUnavailable: "100%" } } }), guarded, workload("Deployment", NAME), workload("StatefulSet", NAME)],
  ];
  await kubectl("create -f -", JSON.stringify({ apiVersion: "v1", kind: "List", items }));
  await expect.poll(() => kubectl("get daemonsets -o jsonpath={..status.numberReady}")).toBe("7 7");
  await kubectl(`set image daemonset/${NAME} collector=${REPOSITORY}:${TAGS[1]}`);
  await expect.poll(async () => (await kubectl("get pods -o jsonpath={..waiting.reason}")).match(/Pull/g)?.length).toBe(7);
  // The guard would take pods that fail after its start for harm to their nodes, so it starts last.
  await kubectl(`set image daemonset/runtime-security-sensor collector=${REPOSITORY}:${TAGS[2]}`);
});

/** Checks what is on the screen at each width, once it has loaded. */
async function expectInReach(page, what) {
  await expect(page.locator(".loading")).toHaveCount(0);
  // The browser would not lay out what is far below the window.
  await page.locator(".below-the-fold").evaluateAll((parts) => parts.forEach((part) => (part.style.contentVisibility = "visible")));
  for (const width of WIDTHS) {
    await page.setViewportSize({ width, height: 900 });
    await expect.poll(() => page.evaluate(faultsOfReach, TAGS), { message: `${what} at ${width} px`, intervals: [20, 50, 100, 500] }).toEqual([]);
  }
}

async function expectDialogInReach(page, opener, landmark) {
  await page.getByRole("button", { name: opener, exact: true }).first().click();
  await expect(landmark(page.getByRole("dialog"))).toBeVisible();
  await expectInReach(page, `the dialog of ${opener}`);
  await page.keyboard.press("Escape");
  await expect(page.getByRole("dialog")).toBeHidden();
}

test("every page and tab is in reach", async ({ page, sandbox }) => {
  test.slow();
  expect(ROUTES).toHaveLength(routeTable.match(/<Route\s/g).length);
  const pods = await sandbox.request(`/api/v1/namespaces/${NAMESPACE}/pods?fieldSelector=spec.nodeName=${NODES[0]}`);
  const pod = pods.items.find(({ spec }) => spec.containers[0].image.endsWith(TAGS[1])).metadata.name;
  for (const route of ROUTES) {
    const name = { pods: pod, nodes: NODES[0] }[route.split("/")[0]] ?? NAME;
    await visit(page, route.startsWith("/") ? route : `${CLUSTER}/${route.replace(":namespace", NAMESPACE).replace(":name", name)}`);
    await expectInReach(page, route);
    for (const tab of (await page.locator(".tabs a").all()).slice(1)) {
      await tab.click();
      await expect(tab).toHaveAttribute("aria-current", "page");
      await expectInReach(page, `${route}, ${await tab.textContent()}`);
    }
  }
  await visit(page, `${CLUSTER}/nodes/${NODES[1]}`);
  await expectInReach(page, "a tainted node");
  await visit(page, `${LIST}/${NAMESPACE}/runtime-security-sensor?tab=rollout`);
  await expect(page.getByRole("button", { name: /^Abort/ })).toBeVisible();
  await expectInReach(page, "a guarded rollout");
});

test("an image shows its tag in the list, the overview and the history", async ({ page }) => {
  for (const address of [`${LIST}?namespace=${NAMESPACE}`, DAEMON_SET, `${DAEMON_SET}?tab=history`]) {
    await visit(page, address);
    for (const width of [1280, 360]) {
      await page.setViewportSize({ width, height: 900 });
      await expect(page.getByTitle(`${REPOSITORY}:${TAGS[1]}`).getByText(TAGS[1]).first()).toBeVisible();
    }
  }
});

test("the main dialogs, and each step of the form, are in reach", async ({ page }) => {
  const anyField = (dialog) => dialog.locator("input, textarea").first();
  const diff = (dialog) => dialog.locator(".diff").first();
  await visit(page, DAEMON_SET);
  await expectDialogInReach(page, "Set image", anyField);
  await expectDialogInReach(page, "Edit labels", anyField);
  await expectDialogInReach(page, "Reload settings", (dialog) => button(dialog, "Named"));
  await expectDialogInReach(page, "Delete DaemonSet", (dialog) => dialog.getByRole("table").first());
  await expectDialogInReach(page, /^Tolerate .*machinelearning/, diff);
  await expectDialogInReach(page, "Find…", (dialog) => dialog.getByRole("option").first());
  await link(page, "History").click();
  await expectDialogInReach(page, /^Roll back to/, diff);
  await link(page, "Rollout").click();
  await expectDialogInReach(page, "Turn guard on", anyField);

  await visit(page, `${CLUSTER}/nodes/${NODES[0]}`);
  await expectDialogInReach(page, "Edit taints", anyField);
  await expectDialogInReach(page, "Drain", (dialog) => dialog.getByRole("table").first());
  await expectDialogInReach(page, "Delete", (dialog) => dialog.getByRole("table").first());
  await link(page, "Nodes").first().click();
  await page.locator("tbody").getByRole("checkbox").first().check();
  await expectInReach(page, "the actions on ticked nodes");

  await visit(page, `${DAEMON_SET}/edit`);
  await expect(page.locator(".steps")).toBeVisible();
  for (const step of await page.locator(".steps button").all()) {
    await step.click();
    await expect(step).toHaveAttribute("aria-current", /./);
    await expectInReach(page, `the form's step ${await step.textContent()}`);
  }
  await page.locator(".steps button").nth(1).click();
  await fill(page, { Image: `${REPOSITORY}:${TAGS[2]}` });
  await button(page, "YAML").click();
  await expect(page.locator(".cm-editor")).toBeVisible();
  await expectInReach(page, "the YAML editor");
  await button(page, "Review plan").click();
  await expect(diff(page)).toBeVisible();
  await expectInReach(page, "the form's plan");
});
