import { LIST, button, copyManifest, daemonSet, editor, expect, link, rollOut, test, typeManifest, visit } from "./support/fixtures.js";
import { field, fill, reviewAndApply, step } from "./support/form.js";

const storage = (page) => page.evaluate(() => JSON.stringify([localStorage, sessionStorage]));

test("a draft survives a reload, and then merges with what happened meanwhile", async ({ page, namespace, kubectl }) => {
  await rollOut(kubectl, "agent");
  await visit(page, `${LIST}/${namespace}/agent/edit`);
  await step(page, "Containers");
  await field(page, "Image").fill("agent:mine");
  await page.reload();
  await kubectl("label daemonset/agent theirs=kept");
  await kubectl("set image daemonset/agent main=agent:theirs");
  await page.reload();
  await expect(page.getByText("Your unsaved draft was restored.")).toBeVisible();
  await expect(field(page, "Image")).toHaveValue("agent:mine");

  await button(page, "Review plan").click();
  await expect(field(page, "Image")).toHaveAccessibleDescription(/Somebody else changed .* to “agent:theirs”/);
  await button(page, "Review and overwrite their changes").click();
  await button(page, "Update DaemonSet").click();
  await expect(page.getByText("theirs=kept")).toBeVisible();
  expect(await kubectl("get daemonset/agent -o jsonpath={..containers[0].image}")).toBe("agent:mine");
  expect(await storage(page)).toBe("[{},{}]");
});

test("a draft survives leaving and a lost connection, until it is discarded", async ({ page, namespace, expectedErrors }) => {
  await visit(page, `${LIST}?namespace=${namespace}`);
  await link(page, "Create DaemonSet").click();
  await field(page, "Name").fill("unsaved");
  await page.goBack();
  await link(page, "Create DaemonSet").click();
  await expect(field(page, "Name")).toHaveValue("unsaved");

  expectedErrors.push(/ERR_FAILED/);
  await page.route("**/api/apply", (route) => route.abort());
  await step(page, "Containers");
  await fill(page, { Image: "agent:1" });
  await reviewAndApply(page, "Create DaemonSet");
  await expect(page.getByRole("alert")).toContainText("answer did not arrive");
  await expect(field(page, "Image")).toHaveValue("agent:1");

  page.once("dialog", (dialog) => dialog.dismiss());
  await button(page, "Cancel").click();
  await expect(field(page, "Image")).toHaveValue("agent:1");
  page.once("dialog", (dialog) => dialog.accept());
  await button(page, "Discard draft").click();
  await expect(field(page, "Image")).toHaveValue("");
  expect(await storage(page)).toBe("[{},{}]");
});

test("text that does not parse survives too, but Secrets are never stored", async ({ page }) => {
  await visit(page, LIST);
  const broken = daemonSet("agent", { extra: "          args: [half\n" });
  await link(page, "Create from YAML").click();
  await typeManifest(page, `${broken}---\napiVersion: v1\nkind: Secret\nmetadata: {name: login}\nstringData: {password: hunter2}\n`);
  await expect.poll(() => storage(page)).toContain("[half");
  expect(await storage(page)).not.toContain("hunter2");

  const asked = page.waitForEvent("dialog").then((dialog) => dialog.dismiss());
  await link(page, "Templates").click();
  await asked;
  await expect(editor(page)).toContainText("hunter2");
  page.once("dialog", (dialog) => dialog.accept());
  await page.reload();
  await expect(page.getByRole("alert")).toContainText("1 left out. login");
  expect(await copyManifest(page)).toBe(broken);
  await page.reload();
  await expect(page.getByRole("alert")).toContainText("1 left out. login");
});

test("two tabs keep their own drafts", async ({ page, context }) => {
  const tabs = { one: page, two: await context.newPage() };
  for (const [name, tab] of Object.entries(tabs)) {
    await visit(tab, `${LIST}/new`);
    await field(tab, "Name").fill(name);
    await expect.poll(() => storage(tab)).toContain(`name: ${name}`);
  }
  for (const [name, tab] of Object.entries(tabs)) {
    await tab.reload();
    await expect(field(tab, "Name")).toHaveValue(name);
  }
});

// Loopback counts as secure, so the page is told that it is not.
test("a draft can be copied from a console that is served over plain HTTP", async ({ page }) => {
  await page.addInitScript(() => {
    Object.defineProperty(window, "isSecureContext", { value: false });
    navigator.clipboard.writeText = undefined;
  });
  await visit(page, `${LIST}/new?view=yaml`);
  await typeManifest(page, daemonSet("copied"));
  await button(page, "Copy YAML").click();
  await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toBe(daemonSet("copied"));
});
