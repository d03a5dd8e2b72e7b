// ConfigMaps and Secrets, and the restarts that follow a change to one.

import { readFile } from "node:fs/promises";

import { CLUSTER, LIST, WORKERS, button, cells, daemonSet, expect, link, rollOut, test, typeManifest, visit } from "./support/fixtures.js";
import { field, fill, group, reviewAndApply } from "./support/form.js";
import { applyAndLeave, forecast } from "./support/placement.js";
import { ROLLCALL, run } from "./support/processes.js";

const SITE = `apiVersion: v1
kind: ConfigMap
metadata: {name: site}
data:
  site.conf: "server {\\r\\n  listen 80;\\r\\n}"
binaryData: {logo: /wD+}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  annotations: {reloader.stakater.com/auto: "true"}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers: [{name: web, image: "web:1", volumeMounts: [{name: site, mountPath: /etc/site.conf, subPath: site.conf}]}]
      volumes: [{name: site, configMap: {name: site}}]
`;

const card = (page) => page.getByRole("region", { name: "Reload on config change" });

test("workloads restart when their configs are edited, as the plans say", async ({ page, namespace, kubectl }) => {
  test.slow();
  await visit(page, LIST);
  const revisions = async (object) => (await kubectl(`rollout history ${object}`)).split("\n").slice(2).map((line) => line.replace(/^\d+ +/, ""));
  const users = async () => (await cells(page, "Used by")).map(([effect, workload]) => `${effect} ${workload.split("/")[1]}`);
  const untilBaseline = (kind, name) => expect.poll(async () => {
    const text = await kubectl(`get ${kind}/rollcall-reload --ignore-not-found -o jsonpath={.data.baseline}`);
    return kind === "secret" ? atob(text) : text;
  }).toContain(`"${name}"`);
  const save = async (label) => {
    await button(page, label).click();
    await expect(page.getByText("Saved.")).toBeVisible();
  };

  await test.step("a Deployment that mounts a ConfigMap", async () => {
    await link(page, "Create from YAML").click();
    await page.getByLabel("Default namespace").fill(namespace);
    await typeManifest(page, SITE);
    await reviewAndApply(page, "Apply changes");
    await untilBaseline("configmap", "site");
    await kubectl("rollout status deployment/web --timeout=120s");
    await link(page, "ConfigMaps").click();
    await expect(page.getByRole("row", { name: /^site .* Deployment web/ })).toBeVisible();
    await link(page, "site").click();
    await page.getByLabel("Value of site.conf").fill("server {\n  listen 8080;\n}");
    await button(page, "Review plan").click();
    expect((await forecast(page))[0]).toMatch(/^Replace web/);
    expect(await users()).toEqual(["Restarts on change web"]);
    await save("Update ConfigMap");
    expect(JSON.parse(await kubectl("get configmap/site -o json"))).toMatchObject({ data: { "site.conf": "server {\r\n  listen 8080;\r\n}" }, binaryData: { logo: "/wD+" } });
    const downloading = page.waitForEvent("download");
    await button(group(page, "logo"), "Download").click();
    expect(await readFile(await (await downloading).path(), "base64")).toBe("/wD+");

    await link(page, "Deployment web").click();
    await expect(card(page)).toContainText("Last reload: site.conf changed in ConfigMap site");
    await expect.poll(() => revisions("deployment/web")).toEqual(["<none>", "Reload: ConfigMap site changed (site.conf)"]);
  });

  await test.step("a DaemonSet that names two ConfigMaps", async () => {
    for (const name of ["first", "second"]) await kubectl(`create configmap ${name} --from-literal=level=1`);
    await kubectl("apply -f -", daemonSet("agent"));
    await kubectl("rollout status daemonset/agent --timeout=120s");
    await visit(page, `${CLUSTER}/daemonsets/${namespace}/agent`);
    await button(page, "Reload settings").click();
    await button(page, "Named").click();
    await fill(page, { "ConfigMap names": "first,*" });
    await button(page, "Review plan").click();
    await expect(page.getByRole("alert")).toContainText("“*” is not a regular expression");
    await fill(page, { "ConfigMap names": "first,second" });
    await reviewAndApply(page, "Update DaemonSet");
    await untilBaseline("configmap", "second");
    await link(page, "ConfigMap second").click();
    await page.getByLabel("Value of level").fill("2");
    await kubectl('patch configmap/second -p {"data":{"level":"theirs"}}');
    await button(page, "Review plan").click();
    await expect(page.getByRole("alert")).toContainText("“level” already has a value that you have not seen");
    await page.getByLabel("Keep my values").check();
    await expect.poll(() => revisions("daemonset/agent")).toHaveLength(2);
    await kubectl("rollout status daemonset/agent --timeout=120s");
    await button(page, "Review plan").click();
    expect(await forecast(page)).toHaveLength(WORKERS);
    await save("Update ConfigMap");
    await expect.poll(() => revisions("daemonset/agent")).toHaveLength(3);
  });

  await test.step("only a label changes on the ConfigMap", () => kubectl("label configmap/site team=web"));

  await test.step("a StatefulSet that names a Secret, and a user that does not reload", async () => {
    await visit(page, `${CLUSTER}/secrets/new?namespace=${namespace}`);
    await fill(page, { Name: "login", Key: "password", "Value of password": "first-word" });
    await reviewAndApply(page, "Create Secret");
    await expect(group(page, "password")).toContainText("••••••");
    await kubectl("apply -f -", daemonSet("reader", { extra: "          envFrom: [{secretRef: {name: login}}]" }));

    await visit(page, `${CLUSTER}/statefulsets/new?namespace=${namespace}`);
    await fill(page, { Name: "db" });
    await button(card(page), "Named").click();
    await fill(page, { "Secret names": "login" });
    await button(page, "Next step").click();
    await field(page, "Image").fill("db:1");
    await button(page, "Review plan").click();
    await applyAndLeave(page, "Create StatefulSet");
    await untilBaseline("secret", "login");

    await link(page, "Secret login").click();
    await button(page, "Reveal").click();
    await expect(page.getByLabel("Value of password")).toHaveValue("first-word");
    await page.getByLabel("Value of password").fill("second-word");
    await button(page, "Review plan").click();
    await expect.poll(users).toEqual(["Restarts on change db", "No restart on change reader"]);
    await expect(page.getByRole("form", { name: "Plan" })).not.toContainText(new RegExp(`-word|${btoa("second-word")}`));
    await page.getByLabel("Show the Secret's values").check();
    await expect(page.locator("ins")).toContainText("password: second-word");
    await page.getByLabel(`Restart DaemonSet ${namespace}/reader too`).check();
    await save("Apply changes");
    await expect.poll(() => revisions("statefulset/db")).toEqual(["<none>", "Reload: Secret login changed (password)"]);
    expect([await revisions("daemonset/reader"), await revisions("deployment/web")].map((all) => all.length)).toEqual([2, 2]);

    await button(page, "Delete Secret").click();
    await expect.poll(users).toEqual(["Loses its config reader"]);
    await button(page.getByRole("dialog"), "Delete Secret").click();
    await link(page, "Create Secret").click();
    await fill(page, { Name: "login", Namespace: namespace, Key: "password", "Value of password": "third-word" });
    await button(page, "Review plan").click();
    await expect.poll(users).toEqual(["Restarts on change db"]);
  });
});

test("pods that a reverted reload left behind are named, and replaced with no new template", async ({ page, namespace, kubectl }) => {
  const manifest = daemonSet("agent", { extra: "          envFrom: [{configMapRef: {name: settings}}]\n  minReadySeconds: 2\n  updateStrategy: {rollingUpdate: {maxUnavailable: 2}}" }).replace("labels: {}", "annotations: {reloader.stakater.com/auto: 'true'}");
  await kubectl("create configmap settings --from-literal=k=1");
  await kubectl("create -f -", manifest);
  await kubectl("rollout status daemonset/agent --timeout=120s");
  await visit(page, `${LIST}/${namespace}/agent`);
  await expect(card(page)).toContainText("No config change has restarted this workload");
  await expect(card(page)).not.toContainText("started before");
  await kubectl('patch configmap/settings -p {"data":{"k":"2"}}');
  await kubectl("wait daemonset/agent --for=jsonpath={.status.observedGeneration}=2 --timeout=120s");
  await kubectl("replace -f -", manifest);
  await kubectl("rollout status daemonset/agent --timeout=120s");
  await expect(card(page)).toContainText(new RegExp(`[24] of ${WORKERS} pods started before ConfigMap settings last changed`));

  await button(page, "Replace pods").click();
  await expect(page.getByRole("dialog")).toContainText("the template stays as it is");
  await button(page.getByRole("dialog"), "Replace pods").click();
  await expect(card(page)).not.toContainText("started before");
  await kubectl("rollout status daemonset/agent --timeout=120s");
  expect(await kubectl("get daemonset/agent -o jsonpath={.metadata.generation}"), "nobody fought over the template").toBe("3");
});

test("a replacement of pods says that it runs, and can be stopped", async ({ page, namespace, kubectl }) => {
  await kubectl("create configmap settings --from-literal=k=1");
  await rollOut(kubectl, "agent", { extra: "          envFrom: [{configMapRef: {name: settings}}]" });
  // No new pod can be made, so the replacement waits after its first.
  await kubectl("create quota none --hard=pods=0");
  await kubectl("wait quota/none --for=jsonpath={.status.hard.pods}=0 --timeout=60s");
  await visit(page, `${LIST}/${namespace}/agent`);
  await expect(async () => {
    await kubectl(`patch configmap/settings -p {"data":{"k":"${Date.now()}"}}`);
    await expect(card(page)).toContainText(`${WORKERS} of ${WORKERS} pods started before`, { timeout: 2000 });
  }).toPass({ timeout: 60_000 });
  await button(page, "Replace pods").click();
  await expect(page.getByRole("dialog")).toContainText("Pod ");
  await expect(page.getByRole("dialog")).not.toContainText("owns this object");
  await button(page.getByRole("dialog"), "Replace pods").click();
  await expect(card(page)).toContainText("These pods are being replaced");
  await button(page, "Stop replacing").click();
  await kubectl("delete quota/none");
  await kubectl("rollout status daemonset/agent --timeout=120s");
  await expect(button(page, "Replace pods")).toBeVisible();
  await expect(card(page)).toContainText(`${WORKERS - 1} of ${WORKERS} pods started before`);
});

test("Reloader's own forms of a selector are accepted, and a window of an hour", async () => {
  const flags = ["--reload-selector=team:a, tier=*,env in (a,b)", "--reload-namespace-selector=example.com/watched:*", "--reload-window=1h"];
  expect((await run(ROLLCALL, ["serve", "--reload", ...flags])).stderr).toContain("kubeconfig");
});

test("a bad reload flag is refused with what is expected", async () => {
  for (const [flag, words] of [["--reload-window=2", "as in 500ms"], ["--reload-selector=a b", "a b"], ["--reload-ignore=pods", "configmaps, secrets"]]) {
    expect(await run(ROLLCALL, ["serve", "--reload", flag])).toMatchObject({ code: 2, stderr: expect.stringContaining(words) });
  }
});
