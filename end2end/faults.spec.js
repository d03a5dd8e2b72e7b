// Each fault is injected with pages open, a draft typed, and a guarded rollout, a drain and a reload under way.

import { setTimeout as sleep } from "node:timers/promises";

import { CLUSTER, LIST, WORKERS, button, cells, daemonSet, editor, expect, legend, retype, rollOut, untilReady, visit } from "./support/fixtures.js";
import { nodesOf, podNames } from "./support/placement.js";
import { freeHost, startConsole } from "./support/processes.js";
import { refuse, startRelay } from "./support/relay.js";
import { SIGN_IN_ERRORS, testAlone } from "./support/team.js";
import { startWebhook } from "./support/webhook.js";

const NODE = "worker-2";
const DELAYS = "request=6s,probe=3s,lease=4s,eviction-retry=1s,drain-heartbeat=2s";
const OBJECTS = `apiVersion: v1
kind: ConfigMap
metadata: {name: settings}
data: {level: "1"}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: reader, annotations: {reloader.stakater.com/auto: "true"}}
spec:
  selector: {matchLabels: {app: reader}}
  template:
    metadata: {labels: {app: reader}}
    spec:
      nodeName: worker-1
      containers: [{name: main, image: "app:1", envFrom: [{configMapRef: {name: settings}}]}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      affinity: {nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 100, preference: {matchFields: [{key: metadata.name, operator: In, values: [${NODE}]}]}}]}}
      containers: [{name: main, image: "app:1"}]
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: web}
spec: {minAvailable: 1, selector: {matchLabels: {app: web}}}
---
${daemonSet("drafted", { extra: "      nodeSelector: {nowhere: x}" })}`;

const test = testAlone.extend({
  /** Returns once all is under way. */
  scenario: async ({ page, context, later, folder, sandbox, namespace, kubectl, expectedErrors }, use) => {
    expectedErrors.push(SIGN_IN_ERRORS);
    const [relay, listen] = [later(await startRelay(sandbox, folder)), await freeHost()];
    const scenario = { page, context, relay, sandbox, kubectl, namespace, folder, later, drain: await context.newPage(), draft: await context.newPage() };
    scenario.launch = async () => {
      scenario.server = later(await startConsole(relay.kubeconfig, { listen, flags: ["--reload"], delays: DELAYS }));
      await untilReady(scenario.server);
      await context.request.get(scenario.server.link);
    };
    await kubectl("apply -f -", OBJECTS);
    await Promise.all([scenario.launch(), rollOut(kubectl, "agent"), expect.poll(() => nodesOf(kubectl, "web")).toEqual([NODE])]);
    scenario.oldPods = await podNames(kubectl);
    await expect(async () => {
      await sandbox.request(`/api/v1/namespaces/${namespace}/configmaps/rollcall-reload`);
      expect((await sandbox.request(`/apis/policy/v1/namespaces/${namespace}/poddisruptionbudgets/web`)).status.currentHealthy).toBe(1);
    }).toPass({ timeout: 60_000 });
    const { origin } = scenario.server;
    await visit(page, `${origin}${LIST}/${namespace}/agent`);
    await visit(scenario.draft, `${origin}${LIST}/${namespace}/drafted/edit?view=yaml`);
    await retype(scenario.draft, "image", "agent:1", "agent:draft");
    await visit(scenario.drain, `${origin}${CLUSTER}/nodes/${NODE}`);
    await startDrain(scenario.drain);
    await expect(scenario.drain.getByRole("dialog")).toContainText("disruption budget web");
    await button(scenario.drain, "Close").click();
    const annotations = { "rollcall.internal/waves": "1,50%,100%", "rollcall.internal/soak": "2s", "rollcall.internal/max-down": "3" };
    await kubectl(`patch daemonset/agent -p ${JSON.stringify({ metadata: { annotations }, spec: { updateStrategy: { type: "OnDelete" } } })}`);
    await kubectl("set image daemonset/agent main=agent:2");
    await expect.poll(() => relay.writes, { intervals: [20] }).toContainEqual(expect.stringMatching(/^DELETE .*agent-/));
    await kubectl('patch configmap/settings -p {"data":{"level":"2"}}');
    await use(scenario);
    await kubectl("delete daemonsets,deployments,poddisruptionbudgets --all");
    await kubectl(`uncordon ${NODE}`);
  },
});
test.describe.configure({ mode: "parallel" });

async function startDrain(page) {
  await button(page, "Drain").click();
  await button(page, "Drain node").click();
}

const banner = (page) => page.getByRole("alert").filter({ hasText: /^Cannot reach/ });
const drainOf = (page) => page.getByRole("region", { name: `Drain of ${NODE}` });
const cutWatches = ({ watches }) => watches.forEach(({ response }) => response.destroy());

/** The draft is refused with this cause, and kept. */
async function expectRefusal({ draft }, cause) {
  await button(draft, "Review plan").click();
  await expect(draft.locator(".workbench").getByRole("alert")).toContainText(cause);
  await expect(editor(draft)).toContainText("agent:draft");
}

/** Starts a drain again, after a fault has ended it with this message. */
async function drainAgain({ drain }, message) {
  await expect(drain.getByText(message).first()).toBeVisible();
  await expect(banner(drain)).toBeHidden();
  await button(drain, "Resume drain").click();
  await button(drain, "Drain node").click();
  await button(drain, "Close").click();
}

/** Each returns once the fault is over. */
const FAULTS = {
  async "the API server is killed"(scenario) {
    await scenario.sandbox.tell("stop-api");
    try {
      await expect(banner(scenario.page)).toBeVisible();
      await expectRefusal(scenario, "No connection to the API server");
    } finally {
      await scenario.sandbox.tell("start-api");
    }
  },
  async "watches expire, with deletions in the gap"({ relay, kubectl }) {
    const watches = [...relay.watches];
    watches.forEach(({ dropEvents }) => dropEvents());
    await kubectl("delete pods -l app=agent --field-selector=spec.nodeName=worker-1");
    const expired = `\n${JSON.stringify({ type: "ERROR", object: { kind: "Status", status: "Failure", code: 410, reason: "Expired" } })}\n`;
    watches.forEach(({ response }) => response.end(expired));
  },
  async "the connection goes silent"(scenario) {
    scenario.relay.fault = () => false;
    scenario.relay.watches.forEach(({ dropEvents }) => dropEvents());
    await expect(banner(scenario.page)).toBeVisible();
    const lists = [];
    scenario.relay.fault = ({ url }) => {
      if (url.includes("limit=")) lists.push(url);
      return false;
    };
    await expectRefusal(scenario, "did not answer within 6 seconds");
    expect(lists, "a list that began now would hang after the connection is back").toEqual([]);
  },
  async "requests get 429, then 500, then are slow"(scenario) {
    for (const [code, message] of [[429, "too many requests"], [500, "etcd is unwell"]]) {
      const refused = [];
      scenario.relay.fault = ({ url }, response) => {
        refused.push(url);
        refuse(response, code, message, { "retry-after": "1" });
        return false;
      };
      cutWatches(scenario.relay);
      await expect(banner(scenario.page)).toContainText(message);
      await expectRefusal(scenario, `“GET /apis/apps/v1” with ${code}: ${message}`);
      // The drain must meet each code, and outlast it.
      await expect.poll(() => refused).toContainEqual(expect.stringContaining("/eviction"));
    }
    scenario.relay.fault = () => sleep(1000);
    await expect(banner(scenario.page)).toBeHidden();
  },
  async "the answers to writes are lost"({ relay }) {
    const lost = new Set();
    relay.fault = ({ method, url }, response) => {
      const write = `${method} ${url.split("?")[0]}`;
      if (method === "GET" || /leases|reviews/.test(url) || lost.has(write)) return;
      lost.add(write);
      response.writeHead = () => response.destroy();
    };
    await expect.poll(() => [...lost].join()).toMatch(/(?=.*deployments\/reader)(?=.*DELETE)/);
  },
  async "a webhook refuses, then hangs"(scenario) {
    let verdict = false;
    const rule = { apiGroups: ["apps"], operations: ["UPDATE"], resources: ["daemonsets", "deployments"] };
    const webhook = await startWebhook(scenario, rule, 2, () => verdict);
    await expect.poll(() => scenario.kubectl("label daemonset/drafted a=b --dry-run=server").catch(String)).toContain("the policy says no");
    await expectRefusal(scenario, "the policy says no");
    await visit(scenario.page, `${scenario.page.url()}?tab=rollout`);
    await expect(scenario.page.getByRole("alert").filter({ hasText: "the policy says no" })).toBeVisible();
    verdict = new Promise(() => {});
    await expectRefusal(scenario, "failed calling webhook");
    await webhook.stop();
    await expect.poll(() => scenario.kubectl("label daemonset/drafted a=b --dry-run=server").catch(String)).toContain("labeled");
    await visit(scenario.page, scenario.page.url().split("?")[0]);
  },
  async "the credential expires"(scenario) {
    scenario.relay.fault = (request) => void (request.headers.authorization = "Bearer expired");
    cutWatches(scenario.relay);
    await expect(banner(scenario.page)).toContainText("credentials");
    await expectRefusal(scenario, "credentials");
    await expect(drainOf(scenario.drain)).toContainText("credentials");
    scenario.relay.fault = undefined;
    await drainAgain(scenario, "credentials");
  },
  async "the console is killed"(scenario) {
    await scenario.server.stop("SIGKILL");
    await expect(banner(scenario.page)).toBeVisible();
    await scenario.launch();
    await drainAgain(scenario, "The replica of Rollcall that ran this drain has stopped");
  },
};

async function expectRecovery({ page, drain, relay, kubectl, oldPods }) {
  await kubectl("delete poddisruptionbudget/web");
  await expect(legend(page)).toContainText(`old revision 0Waiting for minReadySeconds 0Updated and available ${WORKERS}`, { timeout: 120_000 });
  await expect(banner(page)).toBeHidden();
  const pods = JSON.parse(await kubectl("get pods -l app=agent -o json")).items;
  expect(pods.map(({ spec }) => spec.containers[0].image)).toEqual(Array(WORKERS).fill("agent:2"));
  await expect.poll(async () => (await cells(page, "Pods by node")).filter((row) => row.length > 3).map((row) => row[2]).sort()).toEqual(pods.map(({ metadata }) => metadata.name).sort());
  // A node's pod is replaced twice if and only if a pod that the rollout made is deleted. The guard may repeat the
  // delete of an old pod until its cache shows it. That changes nothing, because the delete names the pod's UID.
  const deleted = relay.writes.filter((write) => write.startsWith("DELETE")).map((write) => write.split("/").at(-1));
  expect(deleted).not.toEqual([]);
  expect(deleted.filter((name) => !oldPods.includes(name)), "no new pod was deleted").toEqual([]);

  await expect(drainOf(drain)).toContainText("Drained");
  expect(await nodesOf(kubectl, "web")).not.toContain(NODE);
  expect(relay.writes.filter((write) => write.endsWith("eviction")), "one eviction was accepted").toHaveLength(1);
  await expect.poll(() => relay.writes.filter((write) => write.endsWith("deployments/reader"))).toHaveLength(1);
}

async function applyDraft({ draft, kubectl }) {
  await button(draft, "Review plan").click();
  await button(draft, "Update DaemonSet").click();
  await expect(draft.getByRole("region", { name: "Specification" })).toContainText("agent:draft");
  expect(await kubectl("get daemonset/drafted deployment/reader -o jsonpath={..metadata.generation}"), "each was written once").toBe("2 2");
}

for (const [name, inject] of Object.entries(FAULTS)) {
  test(`nothing is lost or done twice when ${name}`, async ({ scenario }) => {
    await inject(scenario);
    scenario.relay.fault = undefined;
    await expectRecovery(scenario);
    await applyDraft(scenario);
  });
}

test("another replica shows a drain, and can cancel it", async ({ scenario: { drain, context }, launch }) => {
  const other = await context.newPage();
  const replica = await launch([]);
  await visit(other, replica.link);
  await visit(other, `${replica.origin}${CLUSTER}/nodes/${NODE}`);
  await expect(drainOf(other)).toContainText(/Draining.*Pods left: 1.*web-.*Another replica/);
  await button(other, "Cancel drain").click();
  await expect(drainOf(drain)).toContainText("Cancelled");
  await expect(button(other, "Resume drain")).toBeVisible();
});

test("objects that are made again under the same names are not taken for the old ones", async ({ scenario }) => {
  const { page, relay, kubectl } = scenario;
  await kubectl("delete daemonset/agent daemonset/drafted --cascade=foreground");
  await expect(page.getByText("The object does not exist, or it has been deleted.")).toHaveCount(1);
  await kubectl("apply -f -", `${daemonSet("agent", { image: "agent:2" })}---\n${daemonSet("drafted", { image: "another:1" })}`);
  const before = relay.writes.length;
  await expectRecovery(scenario);
  expect(relay.writes.slice(before).filter((write) => /daemonsets\/|^DELETE/.test(write))).toEqual([]);
  await expectRefusal(scenario, "another was created under its name");
  expect(await kubectl("get daemonset/drafted -o jsonpath={..containers[0].image}")).toBe("another:1");
});
