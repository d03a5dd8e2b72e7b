import { accessibilityViolations } from "./support/axe.js";
import { CLUSTER, LIST, button, expect, link, rollOut, test, visit } from "./support/fixtures.js";
import { field } from "./support/form.js";

for (const [colorScheme, width] of [["light", 1440], ["dark", 768]]) {
  test(`every page passes axe and fits, ${colorScheme} at ${width} pixels`, async ({ page, namespace, kubectl, expectedErrors }) => {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 900 });
    await rollOut(kubectl, "agent");
    await kubectl("set image daemonset/agent main=agent:crash");
    const check = async (landmark) => {
      await expect(landmark).toBeVisible();
      expect(await accessibilityViolations(page)).toEqual([]);
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(width);
    };

    await visit(page, `${LIST}?namespace=${namespace}`);
    await check(page.getByText("Pods failing"));
    await button(page, "Find…").click();
    await check(page.getByRole("option", { name: "Coverage" }));
    await page.keyboard.press("Escape");
    await link(page, "agent").click();
    await check(page.getByText("CrashLoopBackOff"));
    await page.getByRole("link", { name: /^Terminal in/ }).first().click();
    await check(button(page, "Open shell"));
    await page.goBack();
    await link(page, "Charts").click();
    await check(page.getByText("--prometheus-url"));
    await link(page, "Overview").click();
    await page.getByRole("link", { name: /^Logs of/ }).first().click();
    await check(page.getByText("simulated crash").first());
    await link(page, "agent").click();
    await link(page, "Rollout").click();
    await check(page.getByText("simulated crash"));
    await link(page, "History").click();
    await check(page.locator("ins"));
    await button(page, "Restart").click();
    await button(page, "Guard this change").click();
    await check(page.getByText("in guarded waves"));
    await button(page, "Cancel").click();
    await link(page, "Events").click();
    await check(page.getByText("BackOff").first());
    await button(page, "Delete DaemonSet").click();
    await check(page.getByText("pods will be deleted"));
    await button(page, "Cancel").click();
    await button(page, "Edit labels").click();
    await check(button(page, "Add annotation"));
    await button(page, "Cancel").click();
    await link(page, "Overview").click();
    await button(page, "Tolerate nvidia.com/gpu=true:NoSchedule").click();
    await check(page.getByText("What happens to pods"));
    await button(page, "Cancel").click();
    await link(page, "Coverage").click();
    await check(page.getByText("Most urgent gap"));
    await link(page, "ConfigMaps").click();
    await check(page.getByText("The reload controller is off"));
    await link(page, "kubeadm-config").click();
    await check(button(page, "Add key"));
    await link(page, "Pods").click();
    await check(page.getByRole("table", { name: "Pods" }));
    await link(page, "Nodes").click();
    await check(link(page, "gpu-1"));
    await link(page, "Add a node").click();
    await check(page.getByText("No tokens"));
    await page.goBack();
    await link(page, "worker-1").click();
    await check(page.getByText("Conditions"));
    for (const [action, landmark] of [["Edit taints", "There are no taints."], ["Drain", "Verdict for each pod"], ["Delete", "What happens to pods"]]) {
      await button(page, action).click();
      await check(page.getByText(landmark));
      await button(page, "Cancel").click();
    }
    await link(page, "Templates").click();
    await check(page.getByText("My templates"));
    await page.getByRole("link", { name: "Log collector" }).click();
    await check(button(page, "Add pod label"));
    await button(page, "Next step").click();
    await check(button(page, "Add container"));
    await button(page, "Next step").click();
    await field(page, "Node name").click();
    await check(page.getByRole("option", { name: "gpu-1" }));
    await button(page, "YAML").click();
    await check(page.getByText("fluent-bit"));
    await button(page, "Review plan").click();
    await check(page.locator("ins"));
    await visit(page, "/clusters");
    await check(page.getByText("Connected"));
    await visit(page, `${CLUSTER}/deployments`);
    await check(link(page, "Create Deployment"));
    await page.context().clearCookies();
    expectedErrors.push(/401|WebSocket/);
    await page.reload();
    await check(page.getByText("You are not signed in"));
  });
}

test("language and theme can be switched, and are remembered", async ({ page }) => {
  await visit(page, LIST);
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const light = await background();
  await button(page, "Switch theme").click();
  const dark = await background();
  expect(dark).not.toBe(light);

  await button(page, "中文").click();
  await page.locator("html[lang=zh-CN][data-interactive]").waitFor();
  expect(await background()).toBe(dark);
  await link(page, "创建 DaemonSet").click();
  await expect(button(page, "查看计划")).toBeVisible();
});
