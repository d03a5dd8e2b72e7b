// A DaemonSet's life, as far as it is authored: form, templates, YAML and labels.

import { LIST, WORKERS, button, cells, copyManifest, expect, link, retype, test, untilReady, visit } from "./support/fixtures.js";
import { add, addPair, field, fill, group, pick, reviewAndApply, step } from "./support/form.js";
import { startConsole } from "./support/processes.js";
import { startRegistries } from "./support/registry.js";

test("two DaemonSets are created, updated and labelled", async ({ page, sandbox, namespace, kubectl }) => {
  const registries = await startRegistries({ "team/agent": ["1.9", "1.10"] });
  const server = await startConsole(sandbox.kubeconfig, { flags: ["--registry", `images.example=http://${registries.open}`] });
  const stored = async (object) => JSON.parse(await kubectl(`get ${object} -o json`));
  await untilReady(server);
  await kubectl("create configmap settings --from-literal=mode=fast");
  await kubectl("create secret generic login --from-literal=password=hunter2");
  await visit(page, server.link);

  await test.step("create one in the form", async () => {
    await link(page, "Create DaemonSet").click();
    await field(page, "Name").pressSequentially("first");
    await pick(page, "Namespace", namespace);
    await addPair(page, "Labels", "team", "platform");
    await addPair(page, "Annotations", "example.com/note", "two\nlines");
    await expect(page.getByText(`Puts a pod on ${WORKERS} of ${WORKERS + 2} nodes`)).toBeVisible();

    await button(page, "Next step").click();
    const main = group(page, "Container 1");
    await pick(main, "Image", "images.example/team/agent:", "images.example/team/agent:1.10");
    await button(main, "Use 250m CPU and 512Mi memory").click();
    await add(main, "Add port", "Port 1", { "Port name": "dns", "Container port": "53", Protocol: "UDP", "Host port": "5353" });
    await add(main, "Add variable", "Variable 1", { Name: "LEVEL", Value: "007" });
    const password = await add(main, "Add variable", "Variable 2", { Name: "PASSWORD", Source: "Secret key" });
    await pick(password, "Secret", "login");
    await pick(password, "Key", "password");
    await pick(await add(main, "Add a whole ConfigMap or Secret", "Import 1"), "ConfigMap", "settings");
    await fill(main, { "Pre-stop hook": "Command", "Word 1": "drain" });
    await add(page, "Add container", "Container 2", { "Container name": "proxy", Image: "proxy:1", "CPU request": "0.05" });
    await add(page, "Add init container", "Init container 1", { "Container name": "setup", Image: "setup:1" });
    await expect(page.getByText("Each pod requests 0.3 CPU and 512 MiB of memory.")).toBeVisible();
    await button(page, "New pull secret").click();
    await fill(page.getByRole("dialog"), { "Secret name": "pull", Registry: "images.example", "User name": "me", "Password or token": "pw" });
    await button(page, "Add to manifest").click();

    await button(page, "Next step").click();
    const rule = await add(group(page, "Required node affinity"), "Add rule", "Rule 1");
    await pick(rule, "Label", "topology.kubernetes.io/zone");
    await button(rule, "Add value").click();
    await pick(rule, "Value 1", "eu-west-1a");
    await expect(page.getByText("Puts a pod on 2 of")).toBeVisible();
    await button(page, "Tolerate nvidia.com/gpu=true:NoSchedule").click();
    await expect(page.getByText("Puts a pod on 3 of")).toBeVisible();
    await reviewAndApply(page, "Apply changes");
    await link(page, `DaemonSet ${namespace}/first`).click();
    await expect(page.getByText("Healthy")).toBeVisible();

    const { metadata, spec, status } = await stored("daemonset/first");
    const amounts = { cpu: "250m", memory: "512Mi" };
    expect(status.numberReady).toBe(3);
    expect(metadata).toMatchObject({ labels: { team: "platform" }, annotations: { "example.com/note": "two\nlines" } });
    expect(spec.template.spec).toMatchObject({
      initContainers: [{ name: "setup", image: "setup:1" }],
      containers: [
        {
          image: "images.example/team/agent:1.10",
          resources: { requests: amounts, limits: amounts },
          ports: [{ name: "dns", containerPort: 53, protocol: "UDP", hostPort: 5353 }],
          env: [{ name: "LEVEL", value: "007" }, { name: "PASSWORD", valueFrom: { secretKeyRef: { name: "login", key: "password" } } }],
          envFrom: [{ configMapRef: { name: "settings" } }],
          lifecycle: { preStop: { exec: { command: ["drain"] } } },
        },
        { name: "proxy", resources: { requests: { cpu: "50m" } } },
      ],
      imagePullSecrets: [{ name: "pull" }],
      tolerations: [{ key: "nvidia.com/gpu", operator: "Equal", value: "true", effect: "NoSchedule" }],
    });
    expect(atob((await stored("secret/pull")).data[".dockerconfigjson"])).toContain('"images.example":{"username":"me","password":"pw"');
  });

  await test.step("create another from a template, and save that as one's own", async () => {
    await link(page, "Templates").click();
    await page.getByRole("link", { name: "Log collector" }).click();
    await fill(page, { Name: "second", Namespace: namespace });
    await button(page, "YAML").click();
    const text = await copyManifest(page);
    expect(text).toContain("# Tainted nodes write logs too.");
    await button(page, "Save as template").click();
    await page.getByLabel("Title").fill("Mine");
    await button(page, "Save template").click();
    await expect(page.getByText("Template saved")).toBeVisible();
    expect(JSON.parse(await sandbox.kubectl("get configmap/rollcall-template-mine -o json")).data.manifest).toBe(text);
    await reviewAndApply(page, "Create DaemonSet");
    await expect(page).toHaveURL(new RegExp(`/${namespace}/second$`));
    expect((await stored("daemonset/second")).spec.selector).toEqual({ matchLabels: { app: "second" } });
  });

  await test.step("update the first in the form, then in YAML", async () => {
    await visit(page, `${server.origin}${LIST}/${namespace}/first`);
    await link(page, "Edit").click();
    for (const locked of [field(page, "Name"), field(page, "Namespace"), field(group(page, "Selector"), "Value 1")]) await expect(locked).not.toBeEditable();
    await expect(page.getByText(/^Locked: /)).toHaveCount(3);
    await step(page, "Containers");
    await pick(group(page, "Container 1"), "Image", "images.example/team/agent:1.9");
    await button(page, "Review plan").click();
    await expect(page.locator("ins")).toHaveText(/^\+ +image: images.example\/team\/agent:1.9\s*$/);
    await button(page, "Update DaemonSet").click();

    await link(page, "Edit YAML").click();
    await retype(page, "name", "first", "other");
    await button(page, "Review plan").click();
    await expect(page.getByRole("alert")).toContainText("Its kind, name and namespace cannot be changed");
    await retype(page, "name", "other", "first");
    await retype(page, "team", "platform", "edge");
    await reviewAndApply(page, "Update DaemonSet");
    await expect(page.getByText("team=edge")).toBeVisible();
    expect((await stored("daemonset/first")).spec.template.spec.containers[0].image).toBe("images.example/team/agent:1.9");
  });

  await test.step("label both at once", async () => {
    await link(page, namespace).click();
    await expect(link(page, "second")).toBeVisible();
    await page.getByLabel("Select all on this page").check();
    await button(page, "Edit labels").click();
    await expect(field(group(page, "Labels"), "Value 1")).toHaveAttribute("placeholder", "(not the same on all)");
    await expect(field(group(page, "Labels"), "Key 1")).not.toBeEditable();
    await addPair(page, "Labels", "owner", "sre", 2);
    await reviewAndApply(page, "Apply changes");
    await expect.poll(() => cells(page, "Results")).toEqual(["first", "second"].map((name) => [`DaemonSet ${namespace}/${name}`, "Updated"]));
    const { items } = await stored("daemonsets");
    expect(items.map(({ metadata }) => [metadata.labels, metadata.generation])).toEqual([[{ team: "edge", owner: "sre" }, 2], [{ owner: "sre" }, 1]]);
  });

  await test.step("rename, use and delete the template", async () => {
    await button(page, "Close").click();
    await link(page, "Templates").click();
    await button(page, "Rename “Mine”").click();
    await page.getByLabel("Title").fill("<b>Ours</b>");
    await button(page, "Rename template").click();
    await link(page, "<b>Ours</b>").click();
    await expect(field(page, "Name")).toHaveValue("second");
    await link(page, "Templates").click();
    await button(page, "Delete “<b>Ours</b>”").click();
    await button(page, "Delete ConfigMap").click();
    await expect(page.getByText("No templates yet")).toBeVisible();
    expect(await sandbox.kubectl("get configmaps -l rollcall.internal/template -o name")).toBe("");
  });

  await page.goto("about:blank");
  await Promise.all([server.stop(), registries.stop()]);
});
