// What only the oldest control plane can show. The journeys run on it too; see playwright.config.js.

import { LIST, button, daemonSet, expect, retype, test, visit } from "./support/fixtures.js";
import { field, reviewAndApply } from "./support/form.js";

test("a field that our types do not have is kept through the form, the editor, a restart and an undo", async ({ page, namespace, kubectl }) => {
  await visit(page, LIST);
  await expect(page.getByRole("region", { name: "Cluster" })).toContainText("v1.30.");
  // 1.31 moved the claim's name out of `source`.
  await kubectl("apply -f -", daemonSet("agent", { extra: "      resourceClaims: [{name: gpu, source: {resourceClaimName: shared}}]" }));
  const stored = () => kubectl("get daemonset/agent -o jsonpath={.metadata.generation},{.spec..image},{.spec..resourceClaims[0].source.resourceClaimName}");
  const address = `${LIST}/${namespace}/agent`;

  await visit(page, `${address}/edit?step=2`);
  await field(page, "Image").fill("agent:2");
  await reviewAndApply(page, "Update DaemonSet");
  await expect.poll(stored).toBe("2,agent:2,shared");
  await visit(page, `${address}/edit?view=yaml`);
  await retype(page, "image", "agent:2", "agent:3");
  await reviewAndApply(page, "Update DaemonSet");
  await expect.poll(stored).toBe("3,agent:3,shared");
  await button(page, "Restart").click();
  await button(page.getByRole("dialog"), "Restart").click();
  await expect.poll(stored).toBe("4,agent:3,shared");
  await visit(page, `${address}?tab=history`);
  await page.getByRole("button", { name: /revision 1$/ }).click();
  await page.getByRole("dialog").getByRole("button", { name: /^Roll back/ }).click();
  await expect.poll(stored).toBe("5,agent:1,shared");
});
