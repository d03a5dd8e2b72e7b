// Charts of simulated nodes, through a real Prometheus, and what stands in when there is none.

import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

import { accessibilityViolations } from "./support/axe.js";
import { CLUSTER, LIST, WORKERS, button, cells, expect, rollOut, test, untilReady, visit } from "./support/fixtures.js";
import { fill } from "./support/form.js";
import { certify, serve, startConsole } from "./support/processes.js";

const card = (page, name) => page.getByRole("region", { name, exact: true });
const answer = async (page, action) => (await (await Promise.all([page.waitForResponse("**/usage"), action()]))[0].json()).Ok;

test("a fleet is drawn as a median with its spread, its outliers are named, and revisions are compared", async ({ page, namespace, kubectl }) => {
  await rollOut(kubectl, "agent");
  await kubectl('patch daemonset/agent -p {"spec":{"updateStrategy":{"type":"OnDelete"}}}');
  await kubectl("set image daemonset/agent main=agent:2");
  await expect.poll(() => kubectl("get controllerrevisions -o name")).toContain("\n");
  await kubectl("delete pods --field-selector=spec.nodeName=worker-1");
  await visit(page, `${LIST}/${namespace}/agent?tab=charts`);
  await expect(card(page, "CPU")).toContainText(`${WORKERS} / ${WORKERS}`);
  await expect(card(page, "Memory").getByRole("list", { name: "Nodes with high usage" })).toHaveText(/^worker-3 [\d.]+ MiB$/);
  await expect(card(page, "CPU").locator(".u-label")).toHaveText(["Time", "Median", "p10", "p90", "Highest"]);
  const [newer, older] = await cells(card(page, "Memory"), "By revision");
  expect([newer.slice(0, 2), older.slice(0, 2)]).toEqual([["2", "1"], ["1", `${WORKERS - 1}`]]);
  expect(Math.abs(parseFloat(newer[3]) - (parseFloat(newer[2]) / parseFloat(older[2]) - 1) * 100)).toBeLessThan(1);
  expect(await accessibilityViolations(page)).toEqual([]);

  const { charts, rollouts } = await answer(page, () => page.reload());
  const median = charts[1].lines[0][1];
  expect([median[0], median.includes(0), median.at(-1) > 0, rollouts.map(([, number]) => number)]).toEqual([null, false, true, [2, 1]]);
  const { times } = await answer(page, () => fill(page, { Period: "7d" }));
  expect(times.at(-1) - times[0]).toBe(7 * 86_400);
});

test("a failed refresh of the charts leaves their dialog open", async ({ page, namespace, kubectl, expectedErrors }) => {
  expectedErrors.push(/ERR_FAILED/);
  await rollOut(kubectl, "agent");
  await visit(page, `${LIST}/${namespace}/agent?tab=charts`);
  await button(page, "Suggest requests").click();
  await page.route("**/api/usage", (route) => route.abort());
  await expect(page.locator(".readings")).toHaveCount(0);
  await expect(page.getByRole("dialog")).toBeVisible();
});

test("a name that would break out of a query stays a name", async ({ page, namespace, kubectl }) => {
  await rollOut(kubectl, "a.b");
  await visit(page, `${LIST}/${namespace}/a.b?tab=charts`);
  await expect(card(page, "Memory")).toContainText(`${WORKERS} / ${WORKERS}`);
  await visit(page, `${LIST}/${namespace}/a.b?tab=charts&container=${encodeURIComponent('main"}) or vector(1) #\\\n')}`);
  await expect(card(page, "Memory")).toContainText(`0 / ${WORKERS}`);
  await expect(page.getByText("From Prometheus")).toBeVisible();
});

test("--prometheus-url takes a token and a CA, and a refusal falls back to present use", async ({ page, sandbox }) => {
  const folder = mkdtempSync(join(tmpdir(), "rollcall-prometheus-"));
  const [tls, token] = [await certify(folder), join(folder, "token")];
  const real = JSON.parse(await sandbox.kubectl("-n kube-system get service/prometheus -o jsonpath={.metadata.annotations}"))["sandbox.test/url"];
  const gate = await serve(async ({ url, headers }, response) => {
    if (headers.authorization !== "Bearer open-sesame") return response.writeHead(401).end();
    response.end(await (await fetch(real + url.replace(/^\/prom/, ""))).text());
  }, tls);
  writeFileSync(token, "expired\n");
  const server = await startConsole(sandbox.kubeconfig, { flags: [`--prometheus-url=https://${gate.host}/prom/`, `--prometheus-token-file=${token}`, `--prometheus-ca=${tls.certificate}`] });
  await untilReady(server);
  await visit(page, server.link);
  await visit(page, `${server.origin}${CLUSTER}/nodes/worker-1?tab=charts`);
  await expect(page.getByRole("alert")).toContainText(`Prometheus at ${gate.host} failed: 401 Unauthorized`);
  await expect(card(page, "Memory")).toContainText(/Now\s*[\d.]+ GiB/);
  writeFileSync(token, "open-sesame\n");
  await expect(page.getByText(`From Prometheus at ${gate.host}`)).toBeVisible();
  await expect(card(page, "Memory").getByRole("img")).toHaveAccessibleName(/Memory over time, from [\d.]+ GiB/);
  await page.goto("about:blank");
  await Promise.all([server.stop(), gate.stop()]);
  rmSync(folder, { recursive: true });
});

test("without Prometheus the page shows what kubectl top does, and with nothing it says what to connect", async ({ page, sandbox, namespace, kubectl }) => {
  await rollOut(kubectl, "agent");
  await sandbox.kubectl("-n kube-system delete service/prometheus");
  const pod = await kubectl("get pods -o jsonpath={.items[0].metadata.name}");
  await visit(page, `${CLUSTER}/pods/${namespace}/${pod}?tab=charts`);
  await expect(page.getByText("From metrics.k8s.io")).toBeVisible();
  const theirs = parseFloat((await kubectl(`top pod --no-headers --use-protocol-buffers=false --field-selector=metadata.name=${pod}`)).split(/\s+/)[2]);
  expect(Math.abs(parseFloat(await card(page, "Memory").locator("dd").first().textContent()) / theirs - 1)).toBeLessThan(0.05);
  await visit(page, `${LIST}/${namespace}/agent?tab=charts`);
  await expect(card(page, "CPU").getByRole("list", { name: "Nodes with high usage" })).toContainText("worker-3");
  await expect(button(page, "Suggest requests")).toBeDisabled();

  await sandbox.kubectl("delete apiservice/v1beta1.metrics.k8s.io");
  await expect(page.getByRole("status").filter({ hasText: "No source of metrics" })).toContainText("--prometheus-url");
});
