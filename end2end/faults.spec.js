// Each fault strikes with pages open, a draft typed, and a guarded rollout, a drain and a reload under way.

import { setTimeout as sleep } from "node:timers/promises";

import { CLUSTER, LIST, WORKERS, button, cells, daemonSet, editor, expect, legend, retype, rollOut, untilReady, visit } from "./support/fixtures.js";
import { nodesOf } from "./support/placement.js";
import { freeHost, startConsole } from "./support/processes.js";
import { refuse, startRelay } from "./support/relay.js";
import { SIGN_IN_ERRORS, test as base } from "./support/team.js";
import { startWebhook } from "./support/webhook.js";

const NODE = "worker-2";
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

const test = base.extend({
  server: [({}, use) => use({ origin: "http://127.0.0.1" }), { scope: "worker" }],
  /** Returns once all is under way. */
  scene: async ({ page, context, later, folder, sandbox, namespace, kubectl, expectedErrors }, use) => {
    expectedErrors.push(SIGN_IN_ERRORS);
    const [relay, listen] = [later(await startRelay(sandbox, folder)), await freeHost()];
    const scene = { page, relay, sandbox, kubectl, namespace, folder, later, drain: await context.newPage(), draft: await context.newPage() };
    scene.launch = async () => {
      scene.server = later(await startConsole(relay.kubeconfig, { listen, flags: ["--reload"] }));
      await untilReady(scene.server);
      await context.request.get(scene.server.link);
    };
    await kubectl("apply -f -", OBJECTS);
    await Promise.all([scene.launch(), rollOut(kubectl, "agent"), expect.poll(() => nodesOf(kubectl, "web")).toEqual([NODE])]);
    await kubectl("wait --for=create configmap/rollcall-reload --timeout=60s");
    await kubectl("wait --for=jsonpath={.status.currentHealthy}=1 poddisruptionbudget/web --timeout=60s");
    const { origin } = scene.server;
    await visit(page, `${origin}${LIST}/${namespace}/agent`);
    await visit(scene.draft, `${origin}${LIST}/${namespace}/drafted/edit?view=yaml`);
    await retype(scene.draft, "image", "agent:1", "agent:draft");
    await visit(scene.drain, `${origin}${CLUSTER}/nodes/${NODE}`);
    await startDrain(scene.drain);
    await expect(scene.drain.getByRole("dialog")).toContainText("disruption budget web");
    await button(scene.drain, "Close").click();
    await kubectl("annotate daemonset/agent rollcall.internal/waves=1,50%,100% rollcall.internal/soak=2s rollcall.internal/max-down=3");
    await kubectl('patch daemonset/agent -p {"spec":{"updateStrategy":{"type":"OnDelete"}}}');
    await kubectl("set image daemonset/agent main=agent:2");
    await expect.poll(() => relay.writes, { intervals: [20] }).toContainEqual(expect.stringMatching(/^DELETE .*agent-/));
    await kubectl('patch configmap/settings -p {"data":{"level":"2"}}');
    await use(scene);
    await kubectl("delete daemonsets,deployments,poddisruptionbudgets --all");
    await kubectl(`uncordon ${NODE}`);
  },
});
test.use({ tenant: "faults" });
test.describe.configure({ mode: "parallel" });

async function startDrain(page) {
  await button(page, "Drain").click();
  await button(page, "Drain node").click();
}

const banner = (page) => page.getByRole("alert").filter({ hasText: /^Cannot reach/ });
const cutWatches = ({ watches }) => watches.forEach(({ response }) => response.destroy());

/** The draft is refused with this cause, and kept. */
async function expectRefusal({ draft }, cause) {
  await button(draft, "Review plan").click();
  await expect(draft.locator(".workbench").getByRole("alert")).toContainText(cause);
  await expect(editor(draft)).toContainText("agent:draft");
}

/** For a fault that ends a drain. */
async function drainAgain({ drain }, told) {
  await expect(drain.getByText(told).first()).toBeVisible();
  await expect(banner(drain)).toBeHidden();
  await startDrain(drain);
  await button(drain, "Close").click();
}

/** Each returns once the fault is over. */
const FAULTS = {
  async "the API server is killed"(scene) {
    await scene.sandbox.tell("stop-api");
    try {
      await expect(banner(scene.page)).toBeVisible();
      await expectRefusal(scene, "No connection to the API server");
    } finally {
      await scene.sandbox.tell("start-api");
    }
  },
  async "watches expire, with deletions in the gap"({ relay, kubectl }) {
    const watches = [...relay.watches];
    watches.forEach(({ deafen }) => deafen());
    await kubectl("delete pods -l app=agent --field-selector=spec.nodeName=worker-1");
    const expired = `\n${JSON.stringify({ type: "ERROR", object: { kind: "Status", status: "Failure", code: 410, reason: "Expired" } })}\n`;
    watches.forEach(({ response }) => response.end(expired));
  },
  async "the connection goes silent"(scene) {
    scene.relay.fault = () => false;
    scene.relay.watches.forEach(({ deafen }) => deafen());
    await expect(banner(scene.page)).toBeVisible();
    await expectRefusal(scene, "did not answer within 35 seconds");
  },
  async "requests get 429, then 500, then are slow"(scene) {
    for (const [code, message] of [[429, "too many requests"], [500, "etcd is unwell"]]) {
      scene.relay.fault = (_, response) => refuse(response, code, message) ?? false;
      cutWatches(scene.relay);
      await expect(banner(scene.page)).toContainText(message);
      await expectRefusal(scene, message);
    }
    scene.relay.fault = () => sleep(1000);
    await expect(banner(scene.page)).toBeHidden();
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
  async "a webhook refuses, then hangs"(scene) {
    let verdict = false;
    const rule = { apiGroups: ["apps"], operations: ["UPDATE"], resources: ["daemonsets", "deployments"] };
    const webhook = await startWebhook(scene, rule, 2, () => verdict);
    await expect.poll(() => scene.kubectl("label daemonset/drafted a=b --dry-run=server").catch(String)).toContain("the policy says no");
    await expectRefusal(scene, "the policy says no");
    await visit(scene.page, `${scene.page.url()}?tab=rollout`);
    await expect(scene.page.getByRole("alert").filter({ hasText: "the policy says no" })).toBeVisible();
    verdict = new Promise(() => {});
    await expectRefusal(scene, "failed calling webhook");
    await webhook.stop();
    await expect.poll(() => scene.kubectl("label daemonset/drafted a=b --dry-run=server").catch(String)).toContain("labeled");
    await visit(scene.page, scene.page.url().split("?")[0]);
  },
  async "the credential expires"(scene) {
    scene.relay.fault = (request) => void (request.headers.authorization = "Bearer expired");
    cutWatches(scene.relay);
    await expect(banner(scene.page)).toContainText("credentials");
    await expectRefusal(scene, "credentials");
    await expect(scene.drain.getByRole("region", { name: `Drain of ${NODE}` })).toContainText("credentials");
    scene.relay.fault = undefined;
    await drainAgain(scene, "credentials");
  },
  async "the console is killed"(scene) {
    await scene.server.stop("SIGKILL");
    await expect(banner(scene.page)).toBeVisible();
    await scene.launch();
    await drainAgain(scene, "The drain has stopped before its end");
  },
};

async function expectRecovery({ page, drain, relay, kubectl }) {
  await kubectl("delete poddisruptionbudget/web");
  await expect(legend(page)).toContainText(`Old revision 0Ready 0Available ${WORKERS}`, { timeout: 120_000 });
  await expect(banner(page)).toBeHidden();
  const pods = JSON.parse(await kubectl("get pods -l app=agent -o json")).items;
  expect(pods.map(({ spec }) => spec.containers[0].image)).toEqual(Array(WORKERS).fill("agent:2"));
  await expect.poll(async () => (await cells(page, "Pods by node")).filter((row) => row.length > 3).map((row) => row[2]).sort()).toEqual(pods.map(({ metadata }) => metadata.name).sort());
  expect(new Set(relay.writes.filter((write) => write.startsWith("DELETE"))).size, "no new pod was replaced").toBeLessThanOrEqual(WORKERS);

  await expect(drain.getByRole("region", { name: `Drain of ${NODE}` })).toContainText("Drained");
  expect(await nodesOf(kubectl, "web")).not.toContain(NODE);
  expect(new Set(relay.writes.filter((write) => write.endsWith("eviction"))).size).toBe(1);
  await expect.poll(() => relay.writes.filter((write) => write.endsWith("deployments/reader"))).toHaveLength(1);
}

async function applyDraft({ draft, kubectl }) {
  await button(draft, "Review plan").click();
  await button(draft, "Update DaemonSet").click();
  await expect(draft.getByRole("region", { name: "Specification" })).toContainText("agent:draft");
  expect(await kubectl("get daemonset/drafted deployment/reader -o jsonpath={..metadata.generation}"), "each was written once").toBe("2 2");
}

for (const [name, strike] of Object.entries(FAULTS)) {
  test(`nothing is lost or done twice when ${name}`, async ({ scene }) => {
    await strike(scene);
    scene.relay.fault = undefined;
    await expectRecovery(scene);
    await applyDraft(scene);
  });
}

test("objects that are made again under the same names are not taken for the old ones", async ({ scene }) => {
  const { page, relay, kubectl } = scene;
  await kubectl("delete daemonset/agent daemonset/drafted --cascade=foreground");
  await expect(page.getByText("It does not exist, or it has been deleted.")).toBeVisible();
  await kubectl("apply -f -", `${daemonSet("agent", { image: "agent:2" })}---\n${daemonSet("drafted", { image: "another:1" })}`);
  const before = relay.writes.length;
  await expectRecovery(scene);
  expect(relay.writes.slice(before).filter((write) => /daemonsets\/|^DELETE/.test(write))).toEqual([]);
  await expectRefusal(scene, "another was created under its name");
  expect(await kubectl("get daemonset/drafted -o jsonpath={..containers[0].image}")).toBe("another:1");
});
