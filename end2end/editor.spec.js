import { readFile } from "node:fs/promises";

import { LIST, button, cells, copyManifest, daemonSet, editor, expect, link, retype, rollOut, test, typeManifest, visit } from "./support/fixtures.js";

const image = (kubectl) => kubectl("get daemonset/agent -o jsonpath={.spec.template.spec.containers[0].image}");
const secret = (name) => `---\napiVersion: v1\nkind: Secret\nmetadata: {name: ${name}}\n`;

test("a mistake is shown at its line, and the text is kept", async ({ page, namespace }) => {
  await visit(page, `${LIST}/new?view=yaml&namespace=${namespace}`);
  for (const [line, message] of [
    ["          imagePullPolcy: Always", "Unknown field spec.template.spec.containers[0].imagePullPolcy"],
    ["          args: a: b", "YAML syntax error"],
    ["          args: [yes]", "must be text. Put its value in quotes."],
  ]) {
    const text = daemonSet("agent", { extra: line });
    await typeManifest(page, text);
    await button(page, "Review plan").click();
    await expect(page.getByRole("alert")).toContainText(message);
    await expect(button(page, "Line 14")).toBeVisible();
    await expect(page.locator(".cm-line:has(.cm-lintRange-error)")).toHaveText(line);
    expect((await page.locator(".cm-line").allTextContents()).join("\n")).toBe(text);
  }

  await typeManifest(page, daemonSet("agent", { extra: "          image: agent:2" }));
  await button(page, "Review plan").click();
  await expect(page.getByRole("alert")).toContainText("Line 14Duplicate key “image”: this value replaces the one at line 13.");
  await button(page, "Back to editor").click();
  await expect(editor(page)).toContainText("image: agent:2");

  await typeManifest(page, `#${"x".repeat(5 << 20)}`);
  await button(page, "Review plan").click();
  await expect(page.getByRole("alert")).toContainText("larger than the limit of 4 MiB");
});

test("a partial failure says what was applied, and the rest can follow", async ({ page, namespace, kubectl }) => {
  await kubectl("create quota few --hard=count/secrets=1");
  await kubectl("wait quota/few --for=jsonpath={.status.used.count/secrets}=0 --timeout=60s");
  await visit(page, `${LIST}/new?view=yaml&namespace=${namespace}`);
  await typeManifest(page, `${secret("a")}${secret("b")}---\n${daemonSet("agent")}`);
  await button(page, "Review plan").click();
  await button(page, "Apply changes").click();
  await expect(page.getByRole("alert")).toContainText("Changes applied: 1 of 3");
  expect(await cells(page, "Results")).toEqual([
    [`Secret ${namespace}/a`, "Created"],
    [`Secret ${namespace}/b`, expect.stringMatching(/^Failed.*exceeded quota/)],
    [`DaemonSet ${namespace}/agent`, "Not tried"],
  ]);
  expect(await kubectl("get secrets,daemonsets -o name")).toBe("secret/a");

  await kubectl("delete quota few");
  await button(page, "Back to editor").click();
  await button(page, "Review plan").click();
  await button(page, "Apply changes").click();
  await expect(page.getByText("All 2 changes were applied.")).toBeVisible();
  await link(page, `DaemonSet ${namespace}/agent`).click();
  await expect(page.getByText("Healthy")).toBeVisible();
});

test("a draft survives other people's changes, and overwrites none unseen", async ({ page, namespace, kubectl }) => {
  await rollOut(kubectl, "agent");
  await visit(page, `${LIST}/${namespace}/agent/edit?view=yaml`);
  await expect(editor(page)).toContainText("agent:1");
  await button(page, "Review plan").click();
  await expect(page.getByText("Nothing would change.")).toBeVisible();
  await expect(button(page, "Apply changes")).toBeDisabled();
  await button(page, "Back to editor").click();

  await retype(page, "image", "agent:1", "agent:mine");
  await button(page, "Review plan").click();
  await expect(page.locator("ins")).toContainText("agent:mine");
  await kubectl("label daemonset/agent theirs=kept");
  await kubectl("set image daemonset/agent main=agent:theirs");
  await button(page, "Update DaemonSet").click();
  await expect(page.getByRole("alert")).toContainText("Somebody else changed spec.template.spec.containers[main].image to “agent:theirs”");
  await expect(editor(page)).toContainText("agent:mine");
  expect(await image(kubectl)).toBe("agent:theirs");

  await button(page, "Review and overwrite their changes").click();
  await expect(page.locator("del")).toContainText("agent:theirs");
  await button(page, "Update DaemonSet").click();
  await expect(page.getByText("theirs=kept")).toBeVisible();
  expect(await image(kubectl)).toBe("agent:mine");
});

test("mistakes are marked while typing, and fields complete with their docs", async ({ page }) => {
  await visit(page, LIST);
  await link(page, "Create from YAML").click();
  const problems = page.getByRole("status", { name: "Problems" });
  await typeManifest(page, daemonSet("agent", { extra: "          resources: {limits: {memory: 512m}}" }));
  await expect(problems).toContainText("Line 14: “512m” counts thousandths of a byte. Did you mean 512Mi?");

  await typeManifest(page, daemonSet("agent", { extra: "          " }));
  await page.keyboard.type("imagePullP");
  await expect(page.getByRole("option", { name: /^imagePullPolicy/, selected: true })).toBeVisible();
  await expect(page.locator(".cm-completionInfo")).toContainText("Image pull policy. One of Always, Never, IfNotPresent.");
  await page.getByRole("option", { name: /^imagePullPolicy/ }).click();
  await page.keyboard.type("Nev");
  await expect(problems).toContainText("must be one of: Always, IfNotPresent, Never.");
  await expect(page.locator(".cm-line:has(.cm-lintRange-error)")).toHaveText("          imagePullPolicy: Nev");
  await page.getByRole("option", { name: "Never" }).click();
  await expect(problems).toHaveText("No syntax or field errors. “Review plan” checks the rest.");

  await page.keyboard.type("\nsecurityContext:\nprivileged: true");
  await expect(page.locator(".cm-line").last()).toHaveText(/^ {12}privileged: true$/);

  await editor(page).getByText("containers", { exact: true }).hover();
  await expect(page.locator(".field-docs")).toContainText("containers: []ContainerList of containers belonging to the pod.");
});

test("a half-typed item is pointed at, and keeps the form closed", async ({ page }) => {
  await visit(page, LIST);
  await link(page, "Create from YAML").click();
  for (const [extra, line, list] of [
    ["        -", 14, "containers[1]"],
    ["          env:\n            -", 15, "containers[0].env[0]"],
    ["      volumes:\n        -", 15, "volumes[0]"],
    ["      tolerations:\n        -", 15, "tolerations[0]"],
  ]) {
    const [text, message] = [daemonSet("agent", { extra }), `The item spec.template.spec.${list} is empty`];
    await typeManifest(page, text);
    await expect(page.getByRole("status", { name: "Problems" })).toContainText(`Line ${line}: ${message}`);
    await button(page, "Form").click();
    await expect(page.getByRole("alert")).toContainText(`Line ${line}${message}`);
    expect(await copyManifest(page)).toBe(text);
  }
});

test("a file is uploaded and downloaded, and one that cannot be read changes nothing", async ({ page }) => {
  await visit(page, LIST);
  await link(page, "Create from YAML").click();
  const text = `# 中文\n${daemonSet("uploaded")}`;
  const upload = (buffer) => page.getByLabel("Upload").setInputFiles({ name: "a.yaml", mimeType: "text/plain", buffer });
  await upload(Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`, "utf16le"));
  await expect(editor(page)).toContainText("name: uploaded");
  for (const [bytes, message] of [[Buffer.from([97, 255]), "neither UTF-8"], [Buffer.alloc(5 << 20, 35), "larger than the limit"]]) {
    await upload(bytes);
    await expect(page.getByRole("alert")).toContainText(message);
  }
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Download").click()]);
  expect([download.suggestedFilename(), await readFile(await download.path(), "utf8")]).toEqual(["uploaded.yaml", text]);
});
