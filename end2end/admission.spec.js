// The admission webhook, called by the real API server.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { connect } from "node:tls";

import { LIST, WORKERS, button, expect, visit } from "./support/fixtures.js";
import { ROLLCALL, run } from "./support/processes.js";
import { CONFIGURATION, agent, test, untilWebhookAnswers } from "./support/releases.js";
import { startWebhook } from "./support/webhook.js";

const OK = { code: 0 };
const AT_ONCE = { waves: "100%", soak: "0s", "max-down": "100%" };
const ON_TRIAL = { soak: "1h" };
const configMap = (name) => ({ apiVersion: "v1", kind: "ConfigMap", metadata: { name } });
const attention = (page) => page.getByRole("group", { name: "Needs attention" });

async function open(page, server, path) {
  await page.request.get(server.link, { maxRedirects: 0 });
  await visit(page, `${server.origin}${LIST}${path}`);
}

/** Adds a variable, a sidecar and an annotation to each pod, once. */
const injector = (name) => ({ object: { metadata, spec } }) => {
  if (metadata.annotations?.[name]) return [];
  const at = spec.containers.findIndex(({ image }) => image.startsWith("agent"));
  return [
    { op: "add", path: `/spec/containers/${at}/env`, value: [...(spec.containers[at].env ?? []), { name, value: "injected" }] },
    { op: "add", path: "/spec/initContainers", value: [{ name, image: "proxy:1" }, ...(spec.initContainers ?? [])] },
    { op: "add", path: "/metadata/annotations", value: { ...metadata.annotations, [name]: "done" } },
  ];
};

test("a joining node's pod is the very one that the good template gives, among other injectors", async ({ replicas, release, pods, live, joinNodes, later, kubectl, sandbox, namespace, folder }) => {
  await replicas.add();
  const rule = { apiGroups: [""], resources: ["pods"], operations: ["CREATE"] };
  for (const [name, configuration] of [["before", "0-before"], ["after", "after"]]) {
    later(await startWebhook({ kubectl, namespace, folder }, rule, 10, injector(name), { mutating: configuration }));
  }
  for (const [name, value] of [["old", 10], ["new", 20]]) {
    await kubectl(`create priorityclass ${namespace}-${name} --value=${value}`);
    await kubectl("create -f -", JSON.stringify({ apiVersion: "v1", kind: "ServiceAccount", metadata: { name }, imagePullSecrets: [{ name }] }));
  }
  const good = agent("agent:1", {
    guard: AT_ONCE,
    metadata: { annotations: { old: "1" } },
    container: { env: [{ name: "A", value: "1" }, { name: "B", value: "$(A)" }], resources: { limits: { cpu: "100m" } }, livenessProbe: { httpGet: { port: 80 } }, args: ["old"] },
    spec: { priorityClassName: `${namespace}-old`, serviceAccountName: "old", tolerations: [{ key: "old", operator: "Exists" }], initContainers: [{ name: "prepare", image: "init:1" }] },
  });
  const next = agent("agent:2", {
    guard: ON_TRIAL,
    metadata: { labels: { app: "agent", new: "1" } },
    container: { name: "renamed", resources: { limits: { cpu: "2", memory: "1Gi" } }, livenessProbe: { exec: { command: ["true"] } }, ports: [{ containerPort: 9100 }], volumeMounts: [{ name: "logs", mountPath: "/logs" }] },
    spec: { priorityClassName: `${namespace}-new`, serviceAccountName: "new", hostNetwork: true, volumes: [{ name: "logs", emptyDir: {} }], affinity: { nodeAffinity: { preferredDuringSchedulingIgnoredDuringExecution: [{ weight: 1, preference: { matchExpressions: [{ key: "a", operator: "Exists" }] } }] } } },
  });
  const bare = { apiVersion: "v1", kind: "Pod", metadata: { name: "bare" }, spec: { containers: [{ name: "main", image: "agent:1" }] } };
  await expect.poll(() => kubectl("create --dry-run=server -f - -o jsonpath={.metadata.annotations}", JSON.stringify(bare))).toMatch(/after.*before/);
  expect(await release(good, "--wait")).toMatchObject(OK);
  const [native] = await pods.list();
  expect(await release(next)).toMatchObject(OK);
  await live.untilCondition("Reconciling GuardSoaking");
  await joinNodes(1);
  await pods.until({ "agent:1": WORKERS, "agent:2": 1 });

  const comparable = ({ node, pod: { metadata, spec } }) => {
    const labels = { ...metadata.labels, "pod-template-generation": undefined };
    return JSON.parse(JSON.stringify({ labels, annotations: metadata.annotations, spec }).replaceAll(node, "NODE").replace(/kube-api-access-\w+/g, "token"));
  };
  const all = await pods.list();
  expect(comparable(all.find(({ node }) => node === "joined-1"))).toEqual(comparable(native));

  // The canary's node has had its wave, and a person's pod is none of the webhook's business.
  const canary = all.find(({ state }) => state === "agent:2");
  await kubectl(`delete pod/${canary.pod.metadata.name}`);
  await pods.until({ "agent:1": WORKERS, "agent:2": 1 });
  expect(pods.reached("agent:2")).toEqual([canary.node]);
  const { labels, ownerReferences } = canary.pod.metadata;
  const copy = { ...bare, metadata: { name: "copy", labels, ownerReferences }, spec: { containers: [{ name: "main", image: "agent:2" }], affinity: native.pod.spec.affinity } };
  expect(await sandbox.request(`/api/v1/namespaces/${namespace}/pods`, copy)).toMatchObject({ metadata: { labels }, spec: { containers: [{ image: "agent:2" }] } });
});

test("a first install that fails stops where it is, a node that is not ready gets no gate, and added nodes go in waves", async ({ page, replicas, release, rollout, pods, live, joinNodes, kubectl, namespace }) => {
  const server = await replicas.add();
  const onWorkers = { nodeSelector: { "node-role.kubernetes.io/worker": "" } };
  const tolerations = [{ key: "node.kubernetes.io/not-ready", operator: "Exists" }];
  expect(await release(agent("agent:crash", { spec: { ...onWorkers, tolerations } }), "--wait", "--timeout=100s")).toMatchObject({ code: 1, stderr: expect.stringContaining("the rollout has stopped") });
  await pods.until({ "agent:crash unready": 1, gated: WORKERS - 1 });
  await open(page, server, `/${namespace}/agent?tab=rollout`);
  await expect(page.getByRole("region", { name: "Guard", exact: true })).toContainText(/The other nodes wait for a corrected template.*These nodes run no pod until their wave/);
  await page.screenshot({ path: test.info().outputPath("gated.png"), fullPage: true });
  await expect(page.getByText("The rollout waits whenever Rollcall is not running"), "nothing offers to release it").toHaveCount(0);
  await button(page, "Turn guard off").click();
  await expect(page.getByRole("dialog")).toContainText("the template of revision 1, which the guard has stopped");
  await expect(page.getByRole("dialog")).not.toContainText("No pod starts");
  await page.screenshot({ path: test.info().outputPath("off.png") });
  await open(page, server, `/${namespace}/agent`);
  await expect(page.getByText("until this node's wave")).toBeVisible();
  await expect(button(page, "Preempt other pods")).toHaveCount(0);
  await page.goto("about:blank");

  const manual = { waves: "1,100%", promotion: "manual" };
  await release(agent("agent:1", { guard: manual, spec: { ...onWorkers, tolerations } }));
  await pods.until({ "agent:1": 1, gated: WORKERS - 1 });
  const labels = onWorkers.nodeSelector;
  await joinNodes(1, { ready: "False", labels });
  const [losing] = await joinNodes(1, { labels });
  const isGated = async (name) => (await pods.list()).find(({ node }) => node === name)?.state === "gated";
  expect([await isGated("joined-1"), await isGated(losing)]).toEqual([false, true]);
  await kubectl(`patch node/${losing} --subresource=status -p {"status":{"conditions":[{"type":"Ready","status":"False"}]}}`);
  await expect.poll(() => pods.reached("agent:1")).toContain(losing);
  await kubectl("delete nodes -l joined=yes");
  await live.untilCondition("Reconciling GuardWaiting");
  await rollout("promote");
  expect(await rollout("status")).toMatchObject(OK);

  // Kubernetes takes about a minute to collect the pods of deleted nodes.
  for (const node of ["joined-1", losing]) await kubectl(`delete pods --field-selector=spec.nodeName=${node} --force`);
  await joinNodes(3, { wait: false });
  await expect.poll(() => kubectl("get nodes -l joined=yes -o jsonpath={..taints}")).toBe("");
  await release(agent("agent:crash-2", { guard: { "canary-selector": "kubernetes.io/hostname=joined-3" }, spec: { tolerations } }));
  expect(await rollout("status")).toMatchObject({ code: 3 });
  await expect.poll(pods.counts).toMatchObject({ "agent:1": WORKERS, gated: 3 });
  expect([await live.image(), pods.reached("agent:crash-2")]).toEqual(["agent:crash-2", ["joined-3"]]);
});

test("a malformed guard is named, a stopped template is warned of, and no gate outlasts its toleration", async ({ page, replicas, release, rollout, pods, live, kubectl, namespace }) => {
  const server = await replicas.add();
  await release(agent("agent:1", { guard: { soak: "5min" } }));
  await live.untilCondition("Reconciling GuardMalformed");
  expect((await live.get()).status.conditions[0].message).toContain("rollcall.internal/soak");
  expect(await rollout("status", "--timeout=30s")).toMatchObject({ code: 1, stderr: expect.stringContaining("5min") });
  expect(await release(agent("agent:1", { guard: AT_ONCE }), "--wait")).toMatchObject(OK);

  await release(agent("agent:2", { guard: { ...ON_TRIAL, "canary-selector": "kubernetes.io/hostname=worker-1" }, spec: { tolerations: [{ operator: "Exists" }] } }));
  await live.untilCondition("Reconciling GuardSoaking");
  await expect.poll(pods.counts).toHaveProperty("gated");
  expect(await rollout("abort"), "an order draws no warning and no log line").toMatchObject({ code: 0, stderr: "" });
  await open(page, server, `?namespace=${namespace}`);
  await expect(attention(page)).toContainText("template needs correcting");
  expect(await release(agent("agent:1"))).toMatchObject(OK);
  await pods.until({ "agent:1": WORKERS });
  expect(await rollout("undo")).toMatchObject({ code: 0, stderr: expect.stringContaining("which the guard has stopped") });

  await kubectl("annotate daemonset/agent rollcall.internal/enforce=true");
  const patch = 'patch daemonset/agent --dry-run=server --warnings-as-errors -p {"spec":{"updateStrategy":{"type":"RollingUpdate"}}}';
  await expect(kubectl(patch)).rejects.toThrow("stays OnDelete");
});

test("an enforced guard refuses a typo and says how to allow it, and any other guard that is harmed needs attention", async ({ page, replicas, release, pods, live, kubectl, namespace }) => {
  const server = await replicas.add();
  const enforced = { guard: { ...AT_ONCE, enforce: "true" }, strategy: "RollingUpdate" };
  const typo = { nodeSelector: { "kubernetes.io/os": "linx" } };
  expect(await release(agent("agent:1", enforced), "--wait")).toMatchObject(OK);
  expect(await release(agent("agent:1", { ...enforced, spec: typo }))).toMatchObject({ code: 1, stderr: expect.stringContaining(`off ${WORKERS} of its ${WORKERS} nodes`) });
  await open(page, server, `/${namespace}/agent?tab=rollout`);
  await page.getByText("The rollout waits whenever Rollcall is not running").click();
  await expect(page.locator("details code")).toContainText("rollcall.internal/enforce-");

  await open(page, server, `?namespace=${namespace}`);
  expect(await release(agent("agent:1", { guard: AT_ONCE, spec: typo }))).toMatchObject(OK);
  await expect(attention(page)).toContainText("Removed from most nodes");
  expect(await release(agent("agent:1", { guard: AT_ONCE, strategy: "RollingUpdate" }), "--wait")).toMatchObject(OK);
  await expect(attention(page)).toContainText("Guard is switched off");
  await live.untilEvent("GuardOff", "not OnDelete");
  await page.screenshot({ path: test.info().outputPath("attention.png") });

  expect(await release(agent("agent:1", { ...enforced, guard: { ...enforced.guard, "allow-removal": "true" }, spec: typo }))).toMatchObject(OK);
  await pods.until({});
  await expect(attention(page), "the removal is meant, and the gap has yet to be accepted").toContainText(/Stuck rolloutsNone.*agent Runs on no node/);
  expect(await kubectl("get daemonset/agent -o jsonpath={.spec.updateStrategy.type}")).toBe("OnDelete");
});

test("it fails open, and a console that returns puts right what slipped past", async ({ replicas, release, pods, live, joinNodes }) => {
  const first = await replicas.add([], { delays: "lease=4s" });
  await release(agent("agent:1", { guard: AT_ONCE }), "--wait");
  process.kill(first.pid, "SIGSTOP");
  try {
    await release(agent("agent:2", { guard: ON_TRIAL }));
    await joinNodes(3);
    await pods.until({ "agent:1": WORKERS, "agent:2": 3 });
  } finally {
    await first.stop("SIGKILL");
  }
  const second = await replicas.add([], { delays: "lease=4s" });
  await live.untilEvent("WebhookMissedPods", "3 so far");
  await live.untilCondition("Reconciling GuardSoaking");
  await pods.until({ "agent:1": WORKERS + 2, "agent:2": 1 });

  await second.stop();
  await release(agent("agent:2", { guard: { ...ON_TRIAL, enforce: "true" }, strategy: "RollingUpdate" }));
  await replicas.add();
  await live.untilEvent("GuardEnforced", "OnDelete again");
});

test("a console without the flag knows of the webhook, and restores the template when that does not answer", async ({ replicas, launch, release, rollout, pods, live }) => {
  const serving = await replicas.add([], { delays: "lease=4s" });
  await release(agent("agent:1", { guard: AT_ONCE }), "--wait");
  await serving.stop();
  await launch([]);
  await release(agent("agent:crash-1", { guard: { "on-failure": "halt" } }));
  await live.untilCondition("Reconciling GuardHalted");
  expect(await release(agent("agent:1"), "--wait"), "no Stalled is left for it").toMatchObject(OK);
  await release(agent("agent:crash"));
  expect(await rollout("status")).toMatchObject({ code: 3 });
  await live.untilEvent("WebhookFailing", "keeps missing pods");
  await pods.until({ "agent:1": WORKERS });
  expect([await live.image(), pods.reached("agent:crash").length]).toEqual(["agent:1", 1]);
});

test("if the good template's config has gone, it says so and holds until that is back", async ({ replicas, release, rollout, pods, live, joinNodes, kubectl }) => {
  await replicas.add();
  const version = (number, guard) => [configMap(`settings-${number}`), agent(`agent:${number}`, { guard, container: { envFrom: [{ configMapRef: { name: `settings-${number}` } }] } })];
  await release(version(1, AT_ONCE), "--wait");
  await release(version(2, ON_TRIAL));
  await live.untilEvent("GoodTemplateIncomplete", "ConfigMap settings-1");
  await joinNodes(1);
  await pods.until({ "agent:1": WORKERS - 1, "agent:2": 1, gated: 1 });
  await rollout("abort");
  expect(await rollout("status")).toMatchObject({ code: 3, stdout: expect.stringContaining("needs ConfigMap settings-1") });
  expect(await pods.counts()).toEqual({ "agent:1": WORKERS - 1, "agent:2": 1, gated: 1 });
  await kubectl("create configmap settings-1");
  await pods.until({ "agent:1": WORKERS + 1 });
});

test("turning the guard off in the console does not release a template that was rolled back", async ({ page, replicas, release, rollout, pods, live, namespace }) => {
  const server = await replicas.add();
  await release(agent("agent:1", { guard: AT_ONCE }), "--wait");
  await release(agent("agent:crash"));
  expect(await rollout("status")).toMatchObject({ code: 3 });
  await open(page, server, `/${namespace}/agent?tab=rollout`);
  await expect(page.getByRole("region", { name: /^Last lines of agent-/ }).locator("pre")).toContainText(/\w/);
  await button(page, "Turn guard off").click();
  await button(page.getByRole("dialog"), "Turn guard off").click();
  await live.untilCondition(undefined);
  expect([await live.image(), await pods.counts()]).toEqual(["agent:1", { "agent:1": WORKERS }]);
});

for (const way of ["rollcall admission off", "the manual's kubectl commands"]) {
  test(`with no console running, ${way} restores the good template and removes every gate`, async ({ replicas, release, rollout, pods, live, kubectl, sandbox }) => {
    const server = await replicas.add();
    await release(agent("agent:1", { guard: AT_ONCE }), "--wait");
    await release(agent("agent:crash", { spec: { tolerations: [{ operator: "Exists" }] } }));
    expect(await rollout("status")).toMatchObject({ code: 3 });
    const waiting = agent("other:1", { guard: ON_TRIAL });
    waiting.metadata.name = waiting.spec.selector.matchLabels.app = waiting.spec.template.metadata.labels.app = "other";
    await kubectl("create -f -", JSON.stringify(waiting));
    await expect.poll(() => kubectl("get daemonset/other -o jsonpath={.status.numberReady}")).toBe("1");
    await live.untilCondition("Stalled GuardRolledBack");
    await server.stop();

    const manual = readFileSync(join(import.meta.dirname, "../docs/admission.md"), "utf8");
    const [program, args] = way.startsWith("rollcall") ? [ROLLCALL, ["admission", "off"]] : ["sh", ["-ec", manual.match(/```sh\n(kubectl delete mutating[^`]+)```/)[1]]];
    expect(await run(program, args, { env: sandbox.env })).toMatchObject(OK);
    await pods.until({ "agent:1": WORKERS });
    await expect.poll(() => kubectl("get daemonset/other -o jsonpath={.status.numberReady}")).toBe(String(WORKERS));
    expect([await live.image(), (await live.get()).status.conditions]).toEqual(["agent:1", undefined]);
  });
}

test("replicas share one certificate and renew it without a gap, and a read-only console registers nothing", async ({ replicas, launch, kubectl, sandbox }) => {
  const readOnly = await launch(["--read-only", "--admission-listen=127.0.0.1:0", "--admission-url=https://127.0.0.1:1"]);
  expect([readOnly.log(), await kubectl(`get ${CONFIGURATION} --ignore-not-found`)]).toEqual([expect.stringContaining("neither serves nor registers"), ""]);
  await replicas.add([], { delays: "certificate=20s" });
  await replicas.add([], { delays: "certificate=20s" });
  const served = new Set();
  const handshake = async () => {
    const { webhooks } = await sandbox.request("/apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations/00-rollcall");
    const socket = connect({ host: "127.0.0.1", port: replicas.port, ca: Buffer.from(webhooks[0].clientConfig.caBundle, "base64") });
    await new Promise((resolve, reject) => socket.once("secureConnect", resolve).once("error", reject));
    served.add(socket.getPeerCertificate().fingerprint256);
    socket.destroy();
    return served.size;
  };
  await expect.poll(handshake, { intervals: [250] }).toBeGreaterThan(1);
  await untilWebhookAnswers(kubectl);
});
