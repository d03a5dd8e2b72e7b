import { readFile } from "node:fs/promises";

import { corpus } from "./support/corpus.js";
import { LIST, WORKERS, button, copyManifest, daemonSet, editor, expect, link, rollOut, test, typeManifest, visit } from "./support/fixtures.js";
import { add, addPair, field, fill, group, pick, reviewAndApply, step } from "./support/form.js";

const spec = async (kubectl, name = "agent") => JSON.parse(await kubectl(`get daemonset/${name} -o json`)).spec;
const pod = async (kubectl) => (await spec(kubectl)).template.spec;

async function update(page, namespace, stepName, edit) {
  await visit(page, `${LIST}/${namespace}/agent/edit`);
  await step(page, stepName);
  await edit();
  await reviewAndApply(page, "Update DaemonSet");
  await expect(page).toHaveURL(`${LIST}/${namespace}/agent`);
}

test("a name and an image are enough, in a new namespace too", async ({ page, sandbox }) => {
  await visit(page, LIST);
  await link(page, "Create DaemonSet").click();
  await button(page, "Review plan").click();
  await expect(field(page, "Name")).toHaveAccessibleDescription(/This is required/);
  await expect(field(page, "Name")).toBeFocused();
  await fill(page, { Name: "tiny", Namespace: "brand-new" });
  await button(page, "Create it with this manifest").click();
  await expect(page.getByRole("list", { name: "Also in this manifest" })).toContainText("Namespace brand-new");
  await button(page, "Review plan").click();
  await field(page, "Image").fill("tiny:1");
  await reviewAndApply(page, "Apply changes");
  await expect(page.getByText("All 2 changes were applied.")).toBeVisible();
  await sandbox.kubectl("-n brand-new rollout status daemonset/tiny --timeout=120s");
});

test("a picker works by keyboard", async ({ page }) => {
  await visit(page, LIST);
  await link(page, "Create DaemonSet").click();
  await field(page, "Namespace").pressSequentially("kube-");
  await expect(page.getByRole("option")).toHaveText(["kube-node-lease", "kube-public", "kube-system"]);
  for (const key of ["ArrowDown", "ArrowDown", "Enter"]) await page.keyboard.press(key);
  await expect(field(page, "Namespace")).toHaveValue("kube-public");
  await page.keyboard.press("ArrowDown");
  await expect(page.getByRole("option", { name: "default" })).toBeVisible();
  await page.keyboard.press("Escape");
  await expect(page.getByRole("listbox")).toBeHidden();
});

test("the other container controls write what they say", async ({ page, namespace, kubectl }) => {
  await kubectl("create configmap settings --from-literal=mode=fast");
  await kubectl("create secret docker-registry old-pull --docker-username=u --docker-password=p");
  await kubectl("create -f -", daemonSet("agent", { extra: "      nodeSelector: {none: none}" }));
  const words = ["sh", "-c", "echo a  b", "", "two\nlines"];
  await update(page, namespace, "Containers", async () => {
    for (const [index, values] of [{ "Path on the node": "/var/log" }, { Source: "ConfigMap", ConfigMap: "settings" }, { Source: "Secret", Secret: "s" }, { Source: "emptyDir" }].entries()) {
      await add(page, "Add volume", `Volume ${index + 1}`, { Name: `v${index}`, ...values });
    }
    await pick(await add(page, "Add existing pull secret", "Pull secret 1"), "Secret", "old-pull");
    const main = group(page, "Container 1");
    await fill(main, { "Pull policy": "Never", Privileged: true, "CPU request": "250m", "Memory request": "64Mi" });
    await button(main, "Add GPU, NPU or other resource").click();
    await pick(group(main, "Other resources"), "Key 1", "nvidia.com/gpu");
    await fill(group(main, "Other resources"), { "Value 1": "1" });
    for (const [index, word] of words.entries()) {
      await button(main, "Add argument").click();
      await field(main, `Argument ${index + 1}`).fill(word);
    }
    await pick(await add(main, "Add variable", "Variable 1", { Name: "NODE", Source: "Pod field" }), "Field", "spec.nodeName");
    await pick(await add(main, "Add variable", "Variable 2", { Name: "MODE", Source: "ConfigMap key", ConfigMap: "settings" }), "Key", "mode");
    await pick(await add(main, "Add mount", "Mount 1", { "Mount path": "/etc/mode", Subpath: "mode", "Read-only": true }), "Volume", "v1");
    await fill(group(main, "Liveness probe"), { "Liveness probe": "HTTP request", Path: "/live", Port: "8080", "Period (s)": "5" });
    await fill(group(main, "Readiness probe"), { "Readiness probe": "TCP connection", Port: "web" });
    await fill(group(main, "Startup probe"), { "Startup probe": "Command", "Word 1": "true", "Failure threshold": "30" });
    await fill(group(main, "Post-start hook"), { "Post-start hook": "Sleep" });

    const init = await add(page, "Add init container", "Init container 1", { "Container name": "second", Image: "i" });
    await expect(field(init, "Liveness probe")).toBeHidden();
    await fill(init, { Sidecar: true, "Liveness probe": "gRPC health check", Port: "9" });
    await add(page, "Add init container", "Init container 2", { "Container name": "first", Image: "i" });
    await button(page, "Move Init container 2 up").click();
  });
  const written = await pod(kubectl);
  expect(written).toMatchObject({
    initContainers: [{ name: "first" }, { name: "second", restartPolicy: "Always", livenessProbe: { grpc: { port: 9 } } }],
    containers: [
      {
        imagePullPolicy: "Never",
        securityContext: { privileged: true },
        resources: { requests: { cpu: "250m", memory: "64Mi" }, limits: { "nvidia.com/gpu": "1" } },
        args: words,
        env: [{ valueFrom: { fieldRef: { fieldPath: "spec.nodeName" } } }, { valueFrom: { configMapKeyRef: { name: "settings", key: "mode" } } }],
        volumeMounts: [{ name: "v1", mountPath: "/etc/mode", subPath: "mode", readOnly: true }],
        livenessProbe: { httpGet: { path: "/live", port: 8080 }, periodSeconds: 5 },
        readinessProbe: { tcpSocket: { port: "web" } },
        startupProbe: { exec: { command: ["true"] }, failureThreshold: 30 },
        lifecycle: { postStart: { sleep: { seconds: 5 } } },
      },
    ],
    volumes: [{ hostPath: { path: "/var/log" } }, { configMap: { name: "settings" } }, { secret: { secretName: "s" } }, { emptyDir: {} }],
    imagePullSecrets: [{ name: "old-pull" }],
  });

  await update(page, namespace, "Containers", async () => {
    for (const [index, word] of words.entries()) await expect(field(page, `Argument ${index + 1}`)).toHaveValue(word);
    await fill(group(page, "Container 1"), { "Memory request": "" });
  });
  delete written.containers[0].resources.requests.memory;
  expect(await pod(kubectl)).toEqual(written);
});

test("the scheduling controls write what they say", async ({ page, namespace, kubectl }) => {
  await kubectl("create -f -", daemonSet("agent", { extra: "      tolerations: [{operator: Exists}, {key: pool, value: edge}]" }));
  await update(page, namespace, "Scheduling", async () => {
    await pick(page, "Node name", "worker-2");
    await expect(page.getByText("Puts a pod on 1 of")).toBeVisible();
    await addPair(page, "Node selector", "disk", "ssd");
    await expect(page.getByText("Puts a pod on 0 of")).toBeVisible();
    const preferred = await add(group(page, "Preferred node affinity"), "Add rule", "Rule 1", { Weight: "7", Label: "cores", Operator: "Gt" });
    await button(preferred, "Add value").click();
    await fill(preferred, { "Value 1": "8" });
    await add(page, "Add toleration", "Toleration 3", { "Taint key": "gpu", Operator: "Exists", Effect: "NoSchedule" });
    await add(page, "Add toleration", "Toleration 4", { "Taint key": "a", Value: "b", Effect: "NoExecute", Seconds: "0" });
    const near = await add(group(page, "Required pod affinity"), "Add rule", "Rule 1");
    await addPair(near, "Labels of the other pods", "app", "db");
    await button(near, "Add namespace").click();
    await pick(near, "Namespace 1", "kube-system");
    const apart = await add(group(page, "Preferred pod anti-affinity"), "Add rule", "Rule 1", { "Topology key": "zone" });
    await add(apart, "Add condition", "Condition 1", { Label: "noisy", Operator: "DoesNotExist" });
    await pick(page, "Priority class", "system-node-critical");
    await fill(page, { "Host network": true, "Host PID": true, "Service account": "default", "Grace period": "0" });
    await fill(page, { "Max unavailable": "0", "Max surge": "25%", "Minimum ready time": "3", "History limit": "2" });
  });
  const { template, ...rest } = await spec(kubectl);
  expect(rest).toMatchObject({ updateStrategy: { rollingUpdate: { maxUnavailable: 0, maxSurge: "25%" } }, minReadySeconds: 3, revisionHistoryLimit: 2 });
  expect(template.spec).toMatchObject({ nodeName: "worker-2", nodeSelector: { disk: "ssd" }, hostNetwork: true, hostPID: true });
  expect(template.spec).toMatchObject({ serviceAccountName: "default", priorityClassName: "system-node-critical", terminationGracePeriodSeconds: 0 });
  expect(template.spec.tolerations).toEqual([
    { operator: "Exists" },
    { key: "pool", value: "edge" },
    { key: "gpu", operator: "Exists", effect: "NoSchedule" },
    { key: "a", operator: "Equal", value: "b", effect: "NoExecute", tolerationSeconds: 0 },
  ]);
  const [required, preferred] = ["required", "preferred"].map((kind) => `${kind}DuringSchedulingIgnoredDuringExecution`);
  expect(template.spec.affinity).toEqual({
    nodeAffinity: { [preferred]: [{ weight: 7, preference: { matchExpressions: [{ key: "cores", operator: "Gt", values: ["8"] }] } }] },
    podAffinity: { [required]: [{ topologyKey: "kubernetes.io/hostname", namespaces: ["kube-system"], labelSelector: { matchLabels: { app: "db" } } }] },
    podAntiAffinity: { [preferred]: [{ weight: 50, podAffinityTerm: { topologyKey: "zone", labelSelector: { matchExpressions: [{ key: "noisy", operator: "DoesNotExist" }] } } }] },
  });
  await update(page, namespace, "Scheduling", () => fill(page, { Strategy: "OnDelete" }));
  expect(await spec(kubectl)).toEqual({ template, ...rest, updateStrategy: { ...rest.updateStrategy, type: "OnDelete" } });
});

test("what the form has no control for is listed and kept", async ({ page, namespace, kubectl }) => {
  await visit(page, `${LIST}/new?view=yaml&namespace=${namespace}`);
  const extra = `          resources: {requests: {cpu: 0.25}}
          volumeMounts: [{name: v, mountPath: /v}]
        - {name: second, image: b, resources: {requests: {cpu: "1.75"}}}
      nodeSelector: {none: none}
      volumes:
        - {name: v, ephemeral: {volumeClaimTemplate: {spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}}}
        - {name: s, secret: {secretName: s, defaultMode: 0440, items: [{key: k, path: k, mode: 0755}]}} # octal`;
  await typeManifest(page, daemonSet("agent", { extra }));
  await button(page, "Form").click();
  await expect(page.getByText("Each pod requests 2 CPU")).toBeVisible();
  await expect(page.getByRole("list", { name: "Fields not in the form" }).getByRole("listitem")).toHaveText([/^volumes\[0\].ephemeral/, /defaultMode ?288$/, /items/]);
  await button(page, "YAML").click();
  expect(await copyManifest(page)).toBe(daemonSet("agent", { extra }));
  await reviewAndApply(page, "Create DaemonSet");
  await expect(page).toHaveURL(`${LIST}/${namespace}/agent`);
  const before = await pod(kubectl);
  expect(before.volumes[1].secret).toMatchObject({ defaultMode: 288, items: [{ mode: 493 }] });

  await update(page, namespace, "Containers", () => fill(group(page, "Container 1"), { Image: "agent:2" }));
  before.containers[0].image = "agent:2";
  expect(await pod(kubectl)).toEqual(before);
});

test("drawing every step of a corpus manifest changes none of its text", async ({ page }) => {
  await visit(page, LIST);
  await link(page, "Create from YAML").click();
  for (const file of corpus()) {
    const text = (await readFile(file, "utf8")).replaceAll("\r\n", "\n");
    await page.getByLabel("Upload").setInputFiles(file);
    await expect.poll(() => copyManifest(page)).toBe(text);
    await button(page, "Form").click();
    for (const name of ["Basics", "Containers", "Scheduling"]) {
      await step(page, name);
      await expect(page.locator(".sheet input").first()).toBeVisible();
    }
    await button(page, "YAML").click();
    expect(await copyManifest(page), file).toBe(text);
  }
});

test("mistakes are shown at their field, the API server's too", async ({ page, namespace }) => {
  await visit(page, `${LIST}/new?template=web-server&namespace=${namespace}&step=2`);
  const second = await add(page, "Add port", "Port 2", { "Container port": "80", "Host port": "70000" });
  await expect(field(second, "Container port")).toHaveAccessibleDescription("This value is already used elsewhere in this pod.");
  await expect(field(second, "Host port")).toHaveAccessibleDescription("Enter a whole number from 1 to 65535.");
  await button(page, "Remove Port 2").click();
  await fill(page, { "Memory limit": "512m" });
  await expect(field(page, "Memory limit")).toHaveAccessibleDescription(/Did you mean 512Mi/);

  await step(page, "Basics");
  await button(page, "Review plan").click();
  await expect(field(page, "Memory request")).toHaveAccessibleDescription(/must be less than or equal to memory limit/);
  await expect(field(page, "Memory request")).toBeFocused();
  await fill(page, { "Memory limit": "512Mi" });
  await expect(field(page, "Memory request")).toHaveAttribute("aria-invalid", "false");
  await button(page, "Review plan").click();
  await expect(button(page, "Create DaemonSet")).toBeEnabled();
});

test("a clone or a template is free of the original's owner and pods", async ({ page, sandbox, namespace, kubectl }) => {
  await rollOut(kubectl, "agent");
  await kubectl("annotate daemonset/agent meta.helm.sh/release-name=chart");
  await visit(page, `${LIST}/${namespace}/agent/edit`);
  await expect(page.getByRole("alert")).toContainText("Helm release chart owns this object");
  await button(page, "Save as template").click();
  await page.getByLabel("Title").fill("Freed");
  await button(page, "Save template").click();
  await expect(page.getByText("Template saved")).toBeVisible();
  expect(await sandbox.kubectl("get configmap/rollcall-template-freed -o jsonpath={.data.manifest}")).not.toMatch(/helm|namespace/);
  await sandbox.kubectl("delete configmap/rollcall-template-freed");
  await button(page, "Cancel").click();
  await link(page, "Clone").click();
  await expect(field(page, "Name")).toHaveValue("agent-copy");
  await button(page, "YAML").click();
  await expect(editor(page)).toContainText("image: agent:1");
  expect(await copyManifest(page)).not.toMatch(/helm|uid|resourceVersion|status|last-applied|terminationMessage/);
  await reviewAndApply(page, "Create DaemonSet");
  await expect(page.getByText("Healthy")).toBeVisible();
  expect((await kubectl("get pods -l app=agent-copy -o name")).split("\n")).toHaveLength(WORKERS);
});

test("pod labels are changed apart from the DaemonSet's own, and start a rollout", async ({ page, namespace, kubectl }) => {
  await rollOut(kubectl, "agent");
  await visit(page, `${LIST}/${namespace}/agent`);
  await button(page, "Edit labels").click();
  await button(page, "On its pods").click();
  await expect(page.getByRole("alert")).toContainText("starts a rollout");
  await addPair(page, "Labels", "bad key", "x", 2);
  await button(page, "Review plan").click();
  await expect(field(page, "Key 2")).toHaveAccessibleDescription(/^Use up to 63 letters/);
  await fill(page, { "Key 2": "app" });
  await button(page, "Review plan").click();
  await expect(field(page, "Key 1")).toBeFocused();
  await expect(field(page, "Key 2")).toHaveAccessibleDescription(/^This key is already set/);
  await fill(page, { "Key 2": "tier" });
  await button(page, "Review plan").click();
  await expect(page.getByText(`${WORKERS} pods will be replaced.`)).toBeVisible();
  await button(page, "Update DaemonSet").click();
  await expect(page.getByText("1 change was applied.")).toBeVisible();
  expect((await spec(kubectl)).template.metadata.labels).toEqual({ app: "agent", tier: "x" });
});
