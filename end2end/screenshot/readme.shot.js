import { expect, test } from "@playwright/test";

import { legend, untilReady, visit } from "../support/fixtures.js";
import { startConsole, startSandbox } from "../support/processes.js";

test("the demo, in the second wave of a guarded rollout", async ({ page }) => {
  const sandbox = await startSandbox(["--demo", "--start-delay=3000"]);
  const server = await startConsole(sandbox.kubeconfig);
  await untilReady(server);
  await sandbox.kubectl("-n security wait pods --all --for=condition=Ready --timeout=120s");
  await page.setViewportSize({ width: 1440, height: 820 });
  await visit(page, server.link);
  await visit(page, `${server.origin}/clusters/sandbox/daemonsets/security/runtime-sensor?tab=rollout`);
  await sandbox.kubectl("-n security set image daemonset/runtime-sensor *=registry.example/runtime-sensor:8.0.0");
  await expect(legend(page)).toContainText(/Not ready yet [1-9].*old revision [1-9].*Updated and available [34]/);
  await page.screenshot({ path: `${import.meta.dirname}/../../docs/screenshot.png` });
  await server.stop();
  await sandbox.stop();
});
