import { LIST, WORKERS, button, editor, expect, legend, retype, rollOut, test, visit } from "./support/fixtures.js";
import { startConsole } from "./support/processes.js";

test("a lost API server shows over stale data, and the page recovers by itself", async ({ page, context, sandbox, namespace, kubectl }) => {
  await rollOut(kubectl, "agent");
  await visit(page, `${LIST}/${namespace}/agent`);
  await expect(legend(page)).toContainText(`Updated and available ${WORKERS}`);
  const editing = await context.newPage();
  await visit(editing, `${LIST}/${namespace}/agent/edit?view=yaml`);
  await retype(editing, "image", "agent:1", "agent:2");

  await sandbox.tell("stop-api");
  try {
    await expect(page.getByRole("alert")).toContainText("Cannot reach the cluster");
    await expect(page.locator("main.stale")).toContainText(`Updated and available ${WORKERS}`);
    await expect(page.locator("main > header"), "stale data gives no all-clear").toContainText("Cannot tell");
    await expect(page.locator("main .badge.tone-good")).toHaveCount(0);
    await expect(page.getByRole("alert")).not.toContainText("os error");
    const charts = await context.newPage();
    await visit(charts, `${LIST}/${namespace}/agent?tab=charts`);
    await expect(charts.getByText("The metrics cannot be read now")).toBeVisible();
    await expect(charts.getByText("--prometheus-url")).toBeHidden();
    await button(editing, "Review plan").click();
    await expect(editing.locator(".workbench").getByRole("alert")).toContainText("No connection to the API server");
    await expect(editor(editing)).toContainText("agent:2");
  } finally {
    await sandbox.tell("start-api");
  }

  await expect(page.getByRole("alert")).toBeHidden();
  await expect(editing.locator(".workbench").getByRole("alert")).toBeHidden();
  await button(editing, "Review plan").click();
  await button(editing, "Update DaemonSet").click();
  await expect(page.getByRole("region", { name: "Specification" })).toContainText("agent:2");
  await kubectl("rollout status daemonset/agent --timeout=180s");
  await expect(legend(page)).toContainText(`old revision 0Waiting for minReadySeconds 0Updated and available ${WORKERS}`);
});

test("a restarted console is picked up once the new link is opened", async ({ page, context, sandbox, namespace, kubectl, expectedErrors }) => {
  expectedErrors.push(/WebSocket connection/);
  await rollOut(kubectl, "agent");
  const first = await startConsole(sandbox.kubeconfig);
  await visit(page, first.link);
  await visit(page, `${first.origin}${LIST}/${namespace}/agent`);
  await expect(page.getByText("Healthy")).toBeVisible();
  await first.stop();
  await expect(page.getByRole("alert")).toContainText("Cannot reach Rollcall");

  await kubectl("label daemonset/agent while=away");
  const second = await startConsole(sandbox.kubeconfig, { listen: new URL(first.origin).host });
  await visit(await context.newPage(), second.link);
  await expect(page.getByText("while=away")).toBeVisible();
  await expect(page.getByRole("alert")).toBeHidden();
  await second.stop();
});
