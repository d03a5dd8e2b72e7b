// One watch, one right or one Lease fails while the rest works. The faults come from a relay to the real API server.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { CONTEXT, LIST, WORKERS, expect, legend, link, rollOut, visit } from "./support/fixtures.js";
import { certify } from "./support/processes.js";
import { refuse, startRelay } from "./support/relay.js";
import { adminToken, guardAgent, readKubeconfig, testAlone } from "./support/team.js";

const test = testAlone.extend({
  /** Starts a console behind a relay, which has `fault` from the start. */
  relayed: async ({ sandbox, folder, later, launch, kubectl }, use) => {
    await use(async (fault, { flags = [], delays = "lease=3s" } = {}) => {
      const relay = Object.assign(later(await startRelay(sandbox, folder)), { fault });
      return { relay, server: await launch(flags, { kubeconfig: relay.kubeconfig, delays }) };
    });
    await kubectl("delete daemonsets --all");
  },
  rollout: ({ sandbox, namespace }, use) =>
    use(async () => {
      const { annotations } = (await sandbox.request(`/apis/apps/v1/namespaces/${namespace}/daemonsets/agent`)).metadata;
      return JSON.parse(annotations["rollcall.internal/rollout"] ?? "{}");
    }),
});
test.describe.configure({ mode: "parallel" });

const OFTEN = { intervals: [100] };
const isOf = (url, kinds) => new RegExp(`/(${kinds})\\?`).test(url);
const watchesOf = (relay, kinds) => [...relay.watches].filter(({ url }) => isOf(url, kinds));
const scrape = async (server) => (await fetch(`${server.origin}/metrics`)).text();

/** The sum of the series that start like this. */
async function metric(server, series) {
  const lines = (await scrape(server)).split("\n").filter((line) => line.startsWith(`rollcall_${series}`));
  return lines.reduce((sum, line) => sum + Number(line.split(" ").at(-1)), 0);
}

function failing(kinds, code) {
  return ({ method, url }, response) => (method === "GET" && isOf(url, kinds) ? (refuse(response, code, "etcd is unwell"), false) : undefined);
}

test("failing lists of Events and Secrets stop no rollback, and a page marks only what draws on a stale kind", async ({ page, relayed, rollout, namespace, kubectl }) => {
  const { relay, server } = await relayed(failing("events|secrets", 500), { flags: ["--reload"] });
  await guardAgent(kubectl, "1m");
  await kubectl("set image daemonset/agent main=agent:crash");
  await expect.poll(rollout).toMatchObject({ phase: "rolled-back" });
  expect([await metric(server, 'watches{kind="events",state="stale"'), await metric(server, 'watches{kind="pods",state="current"')]).toEqual([1, 1]);
  expect(await metric(server, 'controller_actions_total{controller="guard",action="roll-back",outcome="done"')).toBe(1);
  expect(await scrape(server)).not.toMatch(new RegExp(`agent|worker|${namespace}`));

  await visit(page, server.link);
  await visit(page, `${server.origin}${LIST}/${namespace}/agent`);
  await expect(page.getByRole("alert")).toContainText(/Out of date: (events, secrets|secrets, events).*etcd is unwell/);
  await expect(legend(page)).toContainText(`Updated and available ${WORKERS}`);
  expect(await page.locator(".stale > .card-heading > h2").allTextContents()).toEqual(["Every node, explained", "Reload on config change"]);
  await link(page, "Nodes").click();
  await expect(link(page, "worker-1")).toBeVisible();
  await expect(page.locator(".stale, [role=alert]")).toHaveCount(0);

  relay.fault = failing("nodes", 500);
  watchesOf(relay, "nodes").forEach(({ response }) => response.destroy());
  await expect(page.getByRole("alert")).toContainText("Out of date: nodes");
  await expect(page.locator(".stale")).toContainText("worker-1");
  relay.fault = undefined;
  await expect(page.locator(".stale, [role=alert]")).toHaveCount(0);
});

test("a console whose deletes are refused lets go of the Lease", async ({ relayed, rollout, kubectl }) => {
  const { server } = await relayed(({ method }, response) => (method === "DELETE" ? (refuse(response, 403, "no"), false) : undefined));
  await guardAgent(kubectl, "1m");
  await kubectl("set image daemonset/agent main=agent:crash");
  await expect.poll(() => metric(server, 'controller_actions_total{controller="guard",action="start-wave",outcome="refused"'), OFTEN).toBe(1);
  await relayed();
  await expect.poll(rollout).toMatchObject({ phase: "rolled-back" });
});

test("a canary that crashes behind a silent pod watch is not promoted", async ({ relayed, rollout, kubectl }) => {
  const { relay, server } = await relayed();
  await guardAgent(kubectl, "8s");
  await kubectl("set image daemonset/agent main=agent:2");
  await expect.poll(rollout, OFTEN).toMatchObject({ phase: "soaking" });
  // No new watch of pods is answered either, so only a read can show the crash.
  relay.fault = ({ url }) => !(isOf(url, "pods") && url.includes("watch=true"));
  watchesOf(relay, "pods").forEach(({ dropEvents }) => dropEvents());
  const canary = await kubectl("get pods -l pod-template-generation=2 -o name");
  const status = { conditions: [{ type: "Ready", status: "False", lastTransitionTime: new Date() }] };
  await kubectl(`patch ${canary} --subresource=status -p ${JSON.stringify({ status })}`);
  await expect.poll(() => metric(server, 'controller_actions_total{controller="guard",action="start-wave",outcome="outdated"'), OFTEN).toBeGreaterThan(0);
  relay.fault = undefined;
  await expect.poll(rollout).toMatchObject({ phase: "rolled-back", wave: 0 });
  expect(relay.writes.filter((write) => write.startsWith("DELETE")).map((write) => write.split("/").at(-1)).filter((name) => `pod/${name}` !== canary)).toHaveLength(1);
});

test("a watch whose responses are held back is stale, and stays so until one arrives", async ({ relayed }) => {
  let opened = 0;
  const holdBack = ({ url }, response) => {
    if (isOf(url, "pods") && url.includes("watch=true")) Object.assign(response, { write: () => true, end: () => {} }), opened++;
  };
  const { relay, server } = await relayed(holdBack, { delays: "watch=2s" });
  const isStale = () => metric(server, 'watches{kind="pods",state="stale"');
  await expect.poll(() => opened, OFTEN).toBe(3);
  const states = new Set();
  await expect.poll(async () => (states.add(await isStale()), opened), OFTEN).toBe(4);
  expect([...states]).toEqual([1]);
  relay.fault = undefined;
  await expect.poll(isStale).toBe(0);
});

test("watches wait out Retry-After, a lone 403 and a failed probe, and resume with no list", async ({ page, relayed, kubectl, namespace }) => {
  const { relay, server } = await relayed();
  await visit(page, server.link);
  const [times, lists, refused] = [[], [], new Set()];
  relay.fault = ({ url }, response) => {
    if (url.includes("limit=")) lists.push(url);
    if (url.startsWith("/version")) return refused.has(url) || (refused.add(url), response.destroy(), false);
    if (!url.includes("watch=true")) return;
    if (isOf(url, "pods")) times.push(performance.now());
    if (times.length > 2) return;
    refuse(response, ...(times.length < 2 ? [429, "too many requests", { "retry-after": "3" }] : [403, "not yet"]));
    return false;
  };
  relay.watches.forEach(({ response }) => response.destroy());
  await expect(page.getByRole("alert")).toContainText("too many requests");
  await rollOut(kubectl, "agent");
  await visit(page, `${server.origin}${LIST}/${namespace}/agent`);
  await expect(page.getByRole("alert")).toBeHidden();
  await expect(legend(page)).toContainText(`Updated and available ${WORKERS}`);
  expect(times[1] - times[0]).toBeGreaterThanOrEqual(3000);
  expect([lists, refused.size]).toEqual([[], 1]);
});

test("a dead holder's Lease is taken over, although it is dated an hour ahead", async ({ relayed, rollout, sandbox, namespace, kubectl }) => {
  const spec = { holderIdentity: "dead", leaseDurationSeconds: 2, renewTime: new Date(Date.now() + 3_600_000).toISOString().replace("Z", "000Z") };
  await sandbox.request(`/apis/coordination.k8s.io/v1/namespaces/${namespace}/leases`, { metadata: { name: "rollcall" }, spec });
  await Promise.all([relayed(), guardAgent(kubectl, "0s")]);
  await kubectl("set image daemonset/agent main=agent:2");
  await expect.poll(rollout).toMatchObject({ phase: "done" });
});

test("a write that timed out may have happened, and one whose dry run timed out has not", async ({ request, relayed, namespace, kubectl }) => {
  const { relay, server } = await relayed();
  await request.get(server.link);
  await kubectl("create configmap settings --from-literal=k=1");
  const call = async (name, data) => (await request.post(`${server.origin}/api/${name}`, { data: { cluster: CONTEXT, ...data }, headers: { origin: server.origin } })).json();
  const change = { Manifest: { text: "{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {k: '2'}}", namespace: { Only: namespace }, edit: null } };
  const { pin } = (await call("plan", { change })).Ok;
  const outcomeIf = async (isHit, code) => {
    relay.fault = ({ method, url }, response) => (method === "PUT" && isHit(url) ? (refuse(response, code, "etcdserver: request timed out"), false) : undefined);
    return Object.keys((await call("apply", { change, pin })).Ok[0].outcome);
  };
  expect(await outcomeIf((url) => !url.includes("dryRun"), 500)).toEqual(["Unknown"]);
  expect(await outcomeIf((url) => url.includes("dryRun"), 504)).toEqual(["Failed"]);
});

test("after a restart a rollout goes on with no page open, where watches are by namespace and in a context of --connect", async ({ page, launch, rollout, folder, sandbox, namespace, kubectl }) => {
  const home = `${namespace}-home`;
  await sandbox.request("/api/v1/namespaces", { metadata: { name: home } });
  const subject = `--serviceaccount=${namespace}:default`;
  await kubectl(`create clusterrole ${namespace} --verb=list,watch --resource=nodes`);
  await kubectl(`create clusterrolebinding ${namespace} --clusterrole=${namespace} ${subject}`);
  for (const place of [namespace, home]) await sandbox.kubectl(`-n ${place} create rolebinding all --clusterrole=cluster-admin ${subject}`);
  const config = readKubeconfig(sandbox);
  config.users.push({ name: "tenant", user: { token: await kubectl("create token default") } }, { name: "nobody", user: { token: await sandbox.kubectl("create token default") } });
  config.contexts = ["nobody", "tenant"].map((user) => ({ name: user, context: { cluster: "sandbox", user, namespace: home } }));
  const kubeconfig = join(folder, "kubeconfig");
  writeFileSync(kubeconfig, JSON.stringify({ ...config, "current-context": "nobody" }));

  const [first] = await Promise.all([launch([], { kubeconfig }), guardAgent(kubectl, "0s")]);
  await visit(page, first.link);
  await visit(page, `${first.origin}/clusters/tenant/daemonsets/${namespace}/agent`);
  await expect.poll(() => sandbox.kubectl(`-n ${home} get leases -o jsonpath={..annotations}`)).toContain(`[\\"${namespace}\\"]`);
  await page.goto("about:blank");
  await first.stop();
  await kubectl("set image daemonset/agent main=agent:2");
  await launch(["--connect=tenant"], { kubeconfig });
  await expect.poll(rollout).toMatchObject({ phase: "done" });
  await kubectl("delete daemonsets --all");
  await expect(launch(["--connect=other"], { kubeconfig })).rejects.toThrow('no context "other" (it has: nobody, tenant)');
});

// The sandbox's API server takes no client certificates, so the relay checks them and passes a token on.
test("a client certificate from a plugin is renewed before it expires, and when it is refused", async ({ launch, later, folder, sandbox }) => {
  const relay = later(await startRelay(sandbox, folder));
  let [valid, isUsed] = [[], false];
  relay.fault = ({ headers, socket }) => {
    const offered = socket.getPeerX509Certificate()?.toString();
    headers.authorization = `Bearer ${valid.includes(offered) ? adminToken(sandbox) : "expired"}`;
    isUsed ||= offered === valid[0];
  };
  const issue = async (seconds, stillValid) => {
    const [clientKeyData, clientCertificateData] = Object.values(await certify(folder)).map((file) => readFileSync(file, "utf8"));
    const status = { clientKeyData, clientCertificateData, expirationTimestamp: new Date(Date.now() + seconds * 1000) };
    [valid, isUsed] = [[clientCertificateData, ...stillValid], false];
    writeFileSync(join(folder, "credential"), JSON.stringify({ apiVersion: "client.authentication.k8s.io/v1", kind: "ExecCredential", status }));
  };
  const config = JSON.parse(readFileSync(relay.kubeconfig));
  config.users[0].user = { exec: { apiVersion: "client.authentication.k8s.io/v1", interactiveMode: "Never", command: "cat", args: [join(folder, "credential")] } };
  writeFileSync(relay.kubeconfig, JSON.stringify(config));
  await issue(4, []);
  const server = await launch([], { kubeconfig: relay.kubeconfig, delays: "credential-retry=1s" });
  await issue(3600, valid);
  await expect.poll(() => isUsed, OFTEN).toBe(true);
  await issue(3600, []);
  await expect.poll(() => isUsed, OFTEN).toBe(true);
  await expect.poll(() => metric(server, 'clusters{state="up"')).toBe(1);
});
