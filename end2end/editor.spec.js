import { LIST, button, cells, daemonSet, editor, expect, link, retype, rollOut, test, typeManifest, visit } from "./support/fixtures.js";

const image = (kubectl) => kubectl("get daemonset/agent -o jsonpath={.spec.template.spec.containers[0].image}");
const secret = (name) => `---\napiVersion: v1\nkind: Secret\nmetadata: {name: ${name}}\n`;

test("a mistake is shown at its line, and the text is kept", async ({ page, namespace }) => {
  await visit(page, `${LIST}/new?namespace=${namespace}`);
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
  await visit(page, `${LIST}/new?namespace=${namespace}`);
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
  await visit(page, `${LIST}/${namespace}/agent/edit`);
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

  await button(page, "Review with my values").click();
  await expect(page.locator("del")).toContainText("agent:theirs");
  await button(page, "Update DaemonSet").click();
  await expect(page.getByText("theirs=kept")).toBeVisible();
  expect(await image(kubectl)).toBe("agent:mine");
});

test("leaving unsaved text asks first", async ({ page }) => {
  await link(page, "Create DaemonSet").click();
  await retype(page, "name", "my-agent", "unsaved");
  page.once("dialog", (dialog) => dialog.dismiss());
  await link(page, "Cancel").click();
  await expect(editor(page)).toContainText("name: unsaved");
  page.once("dialog", (dialog) => dialog.accept());
  await link(page, "Cancel").click();
  await expect(page).toHaveURL(LIST);
});
