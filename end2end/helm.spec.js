// The chart, installed by the real Helm. No image can run here, so each replica is the binary with its pod's
// arguments, Secrets and service account, in a mount namespace of its own.

import { copyFileSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { WORKERS, button, daemonSet, expect, legend, link, untilReady, visit } from "./support/fixtures.js";
import { ROLLCALL, run, start, untilServing } from "./support/processes.js";
import { CONFIGURATION, agent, test as withReleases, untilWebhookAnswers, webhookPort } from "./support/releases.js";
import { SIGN_IN_ERRORS, adminToken, killLeader, readKubeconfig, signIn, startNginx } from "./support/team.js";

const CHART = join(import.meta.dirname, "../deploy/rollcall");
const MOUNT = 'mount -t tmpfs tmpfs /run && mkdir -p /run/secrets/kubernetes.io && ln -s "$0" /run/secrets/kubernetes.io/serviceaccount && exec "$@"';

const test = withReleases.extend({
  helm: ({ sandbox, namespace, folder }, use) =>
    use(async (values = "") => {
      const args = ["upgrade", "--install", "-n", namespace, "rollcall", CHART, `--set=image.repository=rollcall${values && ","}${values}`];
      const { code, stderr } = await run("helm", args, { env: { ...sandbox.env, HOME: folder } });
      return code === 0 ? "" : stderr;
    }),
});

test("the rights follow the features, and the pod meets the restricted standard", async ({ helm, namespace, kubectl }) => {
  await kubectl(`label namespace/${namespace} pod-security.kubernetes.io/enforce=restricted`);
  const RIGHTS = ["list pods", "list secrets", "impersonate users", "update daemonsets", "update deployments", "delete pods", "update nodes", "get pods --subresource=log"];
  const may = (right) => kubectl(`auth can-i ${right} -A --as=system:serviceaccount:${namespace}:rollcall`).then(() => [right], () => []);
  const expectRights = (wanted) => expect.poll(async () => (await Promise.all(RIGHTS.map(may))).flat()).toEqual(wanted);
  expect(await helm()).toBe("");
  await kubectl("rollout status deployment/rollcall --timeout=60s");
  await expectRights(["list pods", "update daemonsets", "delete pods", "get pods --subresource=log"]);
  const key = await kubectl("get secret/rollcall -o jsonpath={.data.key}");

  expect(await helm("features.write=false,features.reload=true")).toBe("");
  await expectRights(["list pods"]);
  expect(await helm("auth.mode=oidc")).toContain("needs publicUrl or an Ingress");
  const oidc = "auth.mode=oidc,auth.oidc.issuer=https://id.example,auth.oidc.clientId=a,ingress.enabled=true,ingress.host=ops.example,ingress.tlsSecret=tls,basePath=/ds";
  expect(await helm(`${oidc},features.guards=false,features.reload=true,features.secrets=true`)).toBe("");
  await expectRights(["list pods", "list secrets", "impersonate users", "update daemonsets", "update deployments"]);
  expect(await kubectl("get deployment/rollcall -o jsonpath={..args}")).toContain("--public-url=https://ops.example");
  expect([await kubectl("get ingress/rollcall -o jsonpath={..path}"), await kubectl("get secret/rollcall -o jsonpath={.data.key}")]).toEqual(["/ds", key]);
  expect(JSON.parse(await kubectl("get ingress/rollcall -o jsonpath={.metadata.annotations}"))).toMatchObject({ "nginx.ingress.kubernetes.io/proxy-buffer-size": "16k" });
  expect(await kubectl(`auth can-i update secret/rollcall-reload-1 --as=system:serviceaccount:${namespace}:rollcall`)).toBe("yes");
});

test("its alerts fire for a console that is blind, leaderless or down, and not for a hiccup", async ({ folder }) => {
  const values = "--set=image.repository=rollcall,monitoring.enabled=true,monitoring.labels.team=a";
  const { stdout, stderr } = await run("helm", ["template", "-n", "ops", "rollcall", CHART, values, "--show-only=templates/monitoring.yaml"], { env: { HOME: folder } });
  const [metadata, rules] = stdout.split("---").find((object) => object.includes("kind: PrometheusRule")).split("\nspec:\n");
  expect(metadata, stderr).toContain('"team":"a"');
  writeFileSync(join(folder, "rules.yaml"), rules);
  copyFileSync(join(import.meta.dirname, "alerts.test.yaml"), join(folder, "test.yaml"));
  expect(await run(process.env.ROLLCALL_TEST_PROMTOOL, ["test", "rules", join(folder, "test.yaml")])).toMatchObject({ code: 0, stderr: "" });
});

/** Returns ways to start replicas, to run a Job, and to give both a new token, which is bound to a Secret of this name. */
async function pods({ sandbox, kubectl, folder }) {
  const { cluster } = readKubeconfig(sandbox).clusters[0];
  mkdirSync(join(folder, "session"), { recursive: true });
  copyFileSync(cluster["certificate-authority"], join(folder, "ca.crt"));
  writeFileSync(join(folder, "namespace"), "unused");
  writeFileSync(join(folder, "session/key"), await kubectl("get secret/rollcall --ignore-not-found -o jsonpath={.data.key}"), "base64");
  const rotate = async (secret) => {
    await kubectl(`create secret generic ${secret}`);
    const token = await kubectl(`create token rollcall --bound-object-kind=Secret --bound-object-name=${secret}`);
    writeFileSync(join(folder, "token"), token);
    return token;
  };
  mkdirSync(join(folder, "checks"), { recursive: true });
  writeFileSync(join(folder, "checks/checks.yaml"), await kubectl("get configmap/rollcall --ignore-not-found -o jsonpath={.data.checks\\.yaml}"));
  const args = JSON.parse(await kubectl("get deployment/rollcall -o jsonpath={..args}")).map((arg) => arg.replace("/etc/rollcall", folder).replace(/0\.0\.0\.0:\d+/, "127.0.0.1:0"));
  const env = { KUBECONFIG: undefined, HOME: folder, KUBERNETES_SERVICE_HOST: "127.0.0.1", KUBERNETES_SERVICE_PORT: new URL(cluster.server).port };
  const inPod = (podArgs) => ["--map-root-user", "--mount", "sh", "-c", MOUNT, folder, ROLLCALL, ...podArgs];
  const runJob = async (name) => {
    await kubectl(`wait --for=create job/${name} --timeout=60s`);
    const result = await run("unshare", inPod(JSON.parse(await kubectl(`get job/${name} -o jsonpath={..args}`))), { env });
    await kubectl(`wait --for=condition=Ready pods -l job-name=${name}`);
    await kubectl(`patch ${await kubectl(`get pods -l job-name=${name} -o name`)} --subresource=status -p {"status":{"phase":"Succeeded"}}`);
    return result;
  };
  const replica = async () => {
    const server = await untilServing(start("unshare", inPod(args), env));
    await untilReady(server);
    return server;
  };
  return { rotate, replica, runJob };
}

test("its service account is enough, through a new token, and a killed leader hands over with users still signed in", async ({ page, helm, later, folder, sandbox, namespace, kubectl, expectedErrors }) => {
  test.slow();
  expectedErrors.push(SIGN_IN_ERRORS);
  expect(await helm("features.reload=true,features.secrets=true,clusterName=prod,prometheus.namespace=kube-system,checks[0].name=targets,checks[0].query=count(up),checks[0].limit=2x")).toBe("");
  const { rotate, replica } = await pods({ sandbox, kubectl, folder });
  const old = await rotate("old");
  const replicas = [later(await replica()), later(await replica())];
  await rotate("new");
  const proxy = later(await startNginx(folder, replicas, "location / { proxy_pass http://consoles; }"));
  const list = `${proxy.origin}/clusters/prod/daemonsets`;
  await signIn(page, `${list}/${namespace}/agent?tab=rollout`, adminToken(sandbox));

  const { other } = await killLeader(kubectl, replicas);
  await expect(page.getByRole("region", { name: "Guard", exact: true })).toContainText("Revision 2 passed every wave");
  await expect(legend(page)).toContainText(`Updated and available ${WORKERS}`);
  await button(page, "Guard settings").click();
  await expect(page.getByRole("row", { name: /^targets Whole cluster 2x \d+$/ })).toBeVisible();
  await page.keyboard.press("Escape");
  await link(page, "Charts").click();
  await expect(page.getByText("From Prometheus")).toBeVisible();
  expect(other.log()).not.toMatch(/forbidden/i);

  await kubectl("delete secret/old");
  await expect.poll(() => kubectl(`get pods --token=${old}`).catch(String)).toContain("Unauthorized");
  await kubectl("create secret generic settings --from-literal=k=1");
  await kubectl("apply -f -", daemonSet("reader", { extra: "          envFrom: [{secretRef: {name: settings}}]" }));
  await kubectl("annotate daemonset/reader reloader.stakater.com/auto=true");
  await kubectl("wait --for=create secret/rollcall-reload --timeout=120s");
  await kubectl('patch secret/settings -p {"stringData":{"k":"2"}}');
  await expect.poll(() => kubectl("get events --field-selector=reason=Reloaded -o jsonpath={..message}")).toContain("Secret settings changed");
  await visit(page, list);
  await button(page, "Sign out").click();
  await expect(page.getByLabel("Bearer token")).toBeVisible();
  expect(other.log()).not.toMatch(/forbidden/i);
});

test("in proxy mode its service account can act as a user, and a kind that it may not watch says so", async ({ page, helm, later, folder, sandbox, namespace, kubectl }) => {
  expect(await helm("auth.mode=proxy,auth.proxy.from={127.0.0.1},auth.groups={ops},features.guards=false")).toBe("");
  await kubectl("create rolebinding someone --clusterrole=admin --group=ops");
  const { rotate, replica } = await pods({ sandbox, kubectl, folder });
  await rotate("only");
  const { origin } = later(await replica());
  await page.setExtraHTTPHeaders({ "x-forwarded-user": "someone", "x-forwarded-groups": "ops,book-club" });
  await visit(page, `${origin}/clusters/in-cluster/deployments/${namespace}/rollcall`);
  await button(page, "Restart").click();
  await button(page.getByRole("dialog"), "Restart").click();
  await expect.poll(() => kubectl("get deployment/rollcall -o jsonpath={.metadata.generation}")).toBe("2");
  await link(page, "Charts").click();
  await expect(page.getByText("--prometheus-namespace").first(), "no tenant's Service is taken for Prometheus").toBeVisible();
  await visit(page, `${origin}/clusters/in-cluster/secrets?namespace=${namespace}`);
  await expect(page.getByText("Rollcall itself lacks “list” and “watch”")).toBeVisible();
});

test("one value turns the webhook on, and it goes only after the rejected templates have", async ({ helm, release, rollout, live, later, folder, sandbox, namespace, kubectl }) => {
  test.slow();
  expect(await helm("admission.enabled=true,features.guards=false")).toContain("needs features.write and features.guards");
  const waysOff = [() => helm(), async () => (await run("helm", ["uninstall", "-n", namespace, "rollcall"], { env: { ...sandbox.env, HOME: folder } })).stderr];
  for (const [round, turnOff] of waysOff.entries()) {
    expect(await helm("admission.enabled=true")).toBe("");
    const { rotate, replica, runJob } = await pods({ sandbox, kubectl, folder });
    await rotate(`token-${round}`);
    const server = later(await replica());
    await sandbox.tell(`route ${await kubectl("get service/rollcall-webhook -o jsonpath={.spec.clusterIP}")} ${webhookPort(server)}`);
    await untilWebhookAnswers(kubectl);
    expect(await helm("admission.enabled=true,replicas=3"), "the console's caBundle is no conflict").toBe("");
    await expect(kubectl(`auth can-i update mutatingwebhookconfiguration/other --as=system:serviceaccount:${namespace}:rollcall`)).rejects.toThrow();

    expect(await release(agent("agent:1", { guard: { waves: "100%", soak: "0s" } }), "--wait")).toMatchObject({ code: 0 });
    await release(agent(`agent:crash-${round}`));
    expect([await rollout("status"), await live.image()]).toMatchObject([{ code: 3 }, `agent:crash-${round}`]);
    expect(server.log()).not.toMatch(/forbidden/i);
    await server.stop();

    const turningOff = turnOff();
    expect(await runJob("rollcall-off")).toMatchObject({ code: 0, stdout: expect.stringContaining("has its last good template back") });
    expect([await turningOff, await live.image(), await kubectl(`get ${CONFIGURATION} --ignore-not-found`)]).toEqual(["", "agent:1", ""]);
  }
});
