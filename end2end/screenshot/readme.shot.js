import { expect, test } from "@playwright/test";

import { legend, untilReady, visit } from "../support/fixtures.js";
import { startConsole, startSandbox } from "../support/processes.js";

test("the demo, halfway through a rollout", async ({ page }) => {
  const sandbox = await startSandbox(["--demo", "--start-delay=3000"]);
  const server = await startConsole(sandbox.kubeconfig);
  await untilReady(server);
  await sandbox.kubectl("-n monitoring rollout status daemonset/node-metrics --timeout=120s");
  await page.setViewportSize({ width: 1440, height: 820 });
  await visit(page, server.link);
  await visit(page, `${server.origin}/clusters/sandbox/daemonsets/monitoring/node-metrics`);
  await sandbox.kubectl("-n monitoring set image daemonset/node-metrics exporter=registry.example/node-metrics:1.10.0");
  await expect(legend(page)).toContainText(/Not ready [1-9].*Old revision [1-9].*Ready 1\d/);
  await page.screenshot({ path: `${import.meta.dirname}/../../docs/screenshot.png` });
  await server.stop();
  await sandbox.stop();
});
