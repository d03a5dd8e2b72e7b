// A guard that judges a revision by the other pods of its nodes, and by metrics from a real Prometheus.

import { writeFileSync } from "node:fs";
import { join } from "node:path";

import { accessibilityViolations } from "./support/axe.js";
import { CONTEXT, LIST, WORKERS, button, cells, expect, rollOut, visit } from "./support/fixtures.js";
import { fill, reviewAndApply } from "./support/form.js";
import { ROLLCALL, run } from "./support/processes.js";
import { SIGN_IN_ERRORS, guardAgent, signIn, testAlone as test } from "./support/team.js";

const card = (page, name) => page.getByRole("region", { name, exact: true });
const annotate = (kubectl, pair) => kubectl(`annotate --overwrite daemonset/agent rollcall.internal/${pair}`);
const updatedPods = async (kubectl, image) => (await kubectl("get pods -o jsonpath={..spec.containers[0].image}")).split(" ").filter((found) => found === image).length;

test.afterEach(({ kubectl }) => kubectl("delete daemonsets --all"));

async function openRollout(page, server, namespace) {
  await page.request.get(server.link, { maxRedirects: 0 });
  await visit(page, `${server.origin}${LIST}/${namespace}/agent?tab=rollout`);
}

test("the case against an agent that breaks another team's pods is shown to each user as far as they may see it", async ({ page, launch, sandbox, namespace, kubectl, expectedErrors }) => {
  expectedErrors.push(SIGN_IN_ERRORS);
  const server = await launch(["--auth=token"]);
  await kubectl("create namespace secret-shop");
  await rollOut((line, input) => sandbox.kubectl(`-n secret-shop ${line}`, input), "checkout");
  await rollOut(kubectl, "cache");
  await guardAgent(kubectl, "1h");
  const tokenOf = async (name, binding) => {
    await kubectl(`create serviceaccount ${name}`);
    await kubectl(`create ${binding} ${name} --serviceaccount=${namespace}:${name}`);
    return kubectl(`create token ${name}`);
  };
  await kubectl("create role watcher --verb=get,list,watch --resource=daemonsets,controllerrevisions,pods,events");
  const [admin, watcher] = [await tokenOf("admin", "clusterrolebinding --clusterrole=cluster-admin"), await tokenOf("watcher", "rolebinding --role=watcher")];
  const address = `${server.origin}${LIST}/${namespace}/agent?tab=rollout`;
  await signIn(page, address, admin);

  await kubectl("set image daemonset/agent main=agent:breaks-neighbours");
  await expect(card(page, "Guard")).toContainText(/The last good template is back.*Other pods broke on updated nodes/);
  expect((await cells(page, "Updated nodes compared with the others"))[0]).toEqual(["Other pods stopped being ready", "2 of 2 pods", `0 of ${2 * (WORKERS - 1)} pods`]);
  await expect(card(page, "Guard")).toContainText("secret-shop/checkout-");
  await expect(page.getByRole("region", { name: /^Last lines of agent-/ }).locator("pre")).toContainText(/\w/);
  expect(await accessibilityViolations(page)).toEqual([]);
  await page.screenshot({ path: test.info().outputPath("case.png"), fullPage: true });
  expect(await kubectl("get daemonset/agent -o yaml")).not.toContain("secret-shop");
  expect(await kubectl("get events -o yaml")).not.toContain("secret-shop");

  await button(page, "Sign out").click();
  await signIn(page, address, watcher);
  await expect(card(page, "Guard")).toContainText(`${namespace}/cache-`);
  await expect(page.getByRole("region", { name: /^Last lines of agent-/ })).toContainText("pods/log");
  expect(await page.content()).not.toContain("secret-shop");
  const call = await fetch(`${server.origin}/api/checks`, { method: "POST", headers: { authorization: `Bearer ${watcher}`, "content-type": "application/json" }, body: JSON.stringify({ cluster: CONTEXT, daemon_set: { namespace, name: "agent" }, wants_all: true }) });
  expect(await call.text()).toContain("cannot-list");
  await kubectl("delete namespace secret-shop --wait=false");
});

test("nodes that a revision has taken down are named after its rollback", async ({ page, launch, namespace, kubectl }) => {
  await guardAgent(kubectl, "1h");
  await openRollout(page, await launch([]), namespace);
  await kubectl("set image daemonset/agent main=agent:kills-node");
  await expect(card(page, "Guard")).toContainText(/went down or rebooted.*agent:kills-node.*still have the stopped revision:\s*worker-\d\s*worker-\d/);
  await page.setViewportSize({ width: 768, height: 1000 });
  await page.screenshot({ path: test.info().outputPath("stranded.png") });
  // The simulated node comes back once its pod has been told to stop.
  await kubectl("delete daemonset/agent");
  await kubectl("wait nodes --all --for=condition=Ready --timeout=60s");
});

test("metric checks are chosen by their present values, fail a hungry revision, and pass a good one", async ({ page, launch, folder, namespace, kubectl }) => {
  const file = join(folder, "checks.yaml");
  writeFileSync(file, `checks:\n  - {name: kubelets-down, query: '1 - up{job="cadvisor", node=~"$nodes"}', limit: 0}\n`);
  const server = await launch([`--checks-file=${file}`]);
  await guardAgent(kubectl, "5s");
  await openRollout(page, server, namespace);
  const present = async () => Object.fromEntries((await cells(page, "Checks to choose from")).map(([name, , , value]) => [name, value]));
  await expect(async () => {
    await page.keyboard.press("Escape");
    await button(page, "Guard settings").click();
    await expect.poll(present, { timeout: 5000 }).toEqual({
      cpu: expect.stringMatching(/\d/),
      memory: expect.stringMatching(/MiB/),
      "apiserver-latency": expect.stringMatching(/^[\d.]+$/),
      "apiserver-errors": expect.stringMatching(/^[\d.]+$/),
      "kubelets-down": "0",
    });
  }).toPass({ timeout: 120_000 });
  await fill(page, { "Metric checks": "memroy=200Mi" });
  await expect(page.getByRole("dialog")).toContainText("knows no check named “memroy”");
  await fill(page, { "Metric checks": "memory=4x,kubelets-down,apiserver-errors=0.5" });
  await page.screenshot({ path: test.info().outputPath("settings.png") });
  await reviewAndApply(page, "Update DaemonSet");

  await kubectl("set image daemonset/agent main=agent:hungry");
  await expect(card(page, "Guard")).toContainText(/The last good template is back.*A metric check stayed over its limit:\s*memory/);
  await expect(card(page, "Check memory")).toContainText("Over its limit");
  await expect(card(page, "Check memory").locator("canvas")).toBeVisible();
  await expect(card(page, "Check kubelets-down")).toContainText("Within its limit");
  expect(await accessibilityViolations(page)).toEqual([]);
  await page.screenshot({ path: test.info().outputPath("checks.png"), fullPage: true });

  await kubectl("set image daemonset/agent main=agent:2");
  await expect(card(page, "Guard")).toContainText("passed every wave", { timeout: 120_000 });
});

test("a check without data, a name that is not known, and a missing Prometheus each hold the rollout and say so", async ({ page, launch, folder, namespace, kubectl, expectedErrors }) => {
  expectedErrors.push(/WebSocket connection|ERR_CONNECTION/);
  const file = join(folder, "checks.yaml");
  writeFileSync(file, "checks: [{name: absent, query: no_such_metric, limit: 1}]");
  const server = await launch([`--checks-file=${file}`]);
  await guardAgent(kubectl, "0s");
  await annotate(kubectl, "checks=absent");
  await openRollout(page, server, namespace);
  await kubectl("set image daemonset/agent main=agent:2");
  await expect(card(page, "Guard")).toContainText("Prometheus has no data for the check absent");
  await annotate(kubectl, "checks=up");
  await expect(card(page, "Guard")).toContainText("This console knows no check named up");
  await page.screenshot({ path: test.info().outputPath("doubt.png"), fullPage: true });
  await server.stop();

  await annotate(kubectl, "checks=memory");
  await openRollout(page, await launch(["--prometheus-namespace=default"]), namespace);
  await expect(card(page, "Guard")).toContainText("The check memory got no answer from Prometheus");
  expect(await kubectl("get events --field-selector=reason=RolloutInDoubt -o jsonpath={..message}")).toContain("check absent has no data");
  expect(await updatedPods(kubectl, "agent:2")).toBe(1);
  await button(page, "Continue anyway").click();
  await button(page.getByRole("dialog"), "Continue anyway").click();
  await expect.poll(() => updatedPods(kubectl, "agent:2")).toBe(WORKERS / 2);
});

test("a mistake in the file of checks stops the console with its place", async ({ sandbox, folder }) => {
  const file = join(folder, "checks.yaml");
  writeFileSync(file, "checks:\n  - name: drops\n    query: drops\n    limit: lots\n");
  const { code, stderr } = await run(ROLLCALL, ["serve", "--kubeconfig", sandbox.kubeconfig, "--listen=127.0.0.1:0", `--checks-file=${file}`]);
  expect([code > 0, stderr]).toEqual([true, expect.stringMatching(/checks\.yaml:4:.*limit cannot be “lots”/)]);
});
