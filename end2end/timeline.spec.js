// What changed, who changed it, and who may see that.

import { CLUSTER, LIST, button, cells, expect, link, rollOut, visit } from "./support/fixtures.js";
import { SIGN_IN_ERRORS, guardAgent, signIn, testAlone as test } from "./support/team.js";

/** Each row's object, what happened, and who did it, newest first. */
const rows = async (page) => (await cells(page, "Timeline")).map((row) => row.slice(1).join(" | ").replace(/\s+/g, " "));
const expectRows = (page, ...patterns) => expect.poll(() => rows(page)).toEqual(expect.arrayContaining(patterns.map((pattern) => expect.stringMatching(pattern))));
const USES_CONFIGS = "          envFrom: [{configMapRef: {name: settings}}, {secretRef: {name: login}}]";

async function tokenFor(kubectl, namespace, account, binding) {
  await kubectl(`create serviceaccount ${account}`);
  await kubectl(`create ${binding} --serviceaccount=${namespace}:${account}`);
  return kubectl(`create token ${account}`);
}

test.beforeEach(({ expectedErrors }) => void expectedErrors.push(SIGN_IN_ERRORS));
test.afterEach(({ kubectl }) => kubectl("delete daemonsets --all --cascade=foreground"));

test("a workload's timeline has its templates, configs, reloads and warnings, and says who", async ({ page, launch, namespace, kubectl }) => {
  const { origin } = await launch(["--auth=token", "--reload"]);
  await kubectl("create configmap settings --from-literal=level=info --from-literal=old=1");
  await kubectl("create configmap unused --from-literal=level=info");
  await kubectl("create secret generic login --from-literal=password=first");
  await rollOut(kubectl, "agent", { extra: USES_CONFIGS });
  await signIn(page, `${origin}${LIST}/${namespace}/agent?tab=timeline`, await tokenFor(kubectl, namespace, "ada", `clusterrolebinding ${namespace} --clusterrole=cluster-admin`));
  await expectRows(page, /DaemonSet .*agent \| Created\. \| kubectl-client-side-apply/);

  await kubectl('patch configmap/unused -p {"data":{"level":"debug"}}');
  await kubectl('patch secret/login --field-manager=vault -p {"stringData":{"password":"hunter2"}}');
  await expectRows(page, /Secret .*login \| Keys changed: password \| vault/);
  await kubectl('patch configmap/settings -p {"data":{"level":"debug","old":null,"<b>":null,"new":"1"}}');
  await expectRows(page, /ConfigMap .*settings \| Keys changed: level, \+new, −old \| kubectl-patch/);

  await kubectl("set image daemonset/agent main=agent:unpullable");
  await expectRows(page, /Pod template changed\. Image: agent:unpullable\. Diff of revisions 1 and 2 \| .*kubectl-set/, /Pod .*agent-\w+ \| Warning Failed: .*unpullable/);
  await page.getByRole("row", { name: /Pod template changed/ }).getByRole("button").click();
  await expect(page.getByRole("dialog").locator("ins")).toContainText("image: agent:unpullable");
  await button(page, "Close").click();

  await link(page, "Rollout").click();
  await expect(page.getByRole("list", { name: "What changed just before" }).getByRole("listitem")).toContainText([/agent:unpullable/, /level, \+new/, /password/]);
  await button(page, "Roll back").click();
  await button(page.getByRole("dialog"), "Roll back to revision 1").click();
  await expect(page.getByRole("dialog")).toBeHidden();
  await kubectl("annotate daemonset/agent reloader.stakater.com/auto=true");
  await kubectl('patch configmap/settings -p {"data":{"level":"warn"}}');
  await visit(page, `${origin}${CLUSTER}/timeline?namespace=${namespace}`);
  await expectRows(page, new RegExp(`Rolled back to an earlier pod template.* \\| system:serviceaccount:${namespace}:ada, in Rollcall`), /Restarted because a config changed.*settings/);
  expect(await page.content()).not.toMatch(/hunter2|unused/);

  await test.step("an entry is shown only to those who may list its object", async () => {
    await kubectl("create role reader --verb=list,watch --resource=daemonsets,configmaps");
    const token = await tokenFor(kubectl, namespace, "bob", "rolebinding reader --role=reader");
    await page.context().clearCookies();
    await signIn(page, `${origin}${CLUSTER}/timeline`, token);
    await expectRows(page, /Rolled back/, /Keys changed: level/);
    expect((await rows(page)).filter((row) => !/^(DaemonSet|ConfigMap) /.test(row) || !row.includes(`${namespace}/`))).toEqual([]);
    await expect(page.getByText("Left out: the secrets")).toBeVisible();
  });
});

test("a node's changes are listed with their field managers, and the same change to several nodes is one row", async ({ page, launch, kubectl }) => {
  const server = await launch([]);
  await visit(page, server.link);
  await visit(page, `${server.origin}${CLUSTER}/nodes/worker-1?tab=timeline`);
  await kubectl("label nodes worker-1 worker-2 worker-3 worker-4 patched=yes");
  await kubectl("taint node worker-1 patching=now:PreferNoSchedule");
  await button(page, "Cordon").click();
  await expectRows(page, /Cordoned\. \| local, in Rollcall/);
  const status = { nodeInfo: { bootID: "another", kernelVersion: "6.13.0" }, conditions: [{ type: "KernelDeadlock", status: "True" }] };
  await kubectl(`patch node/worker-1 --subresource=status --field-manager=detector -p ${JSON.stringify({ status })}`);
  await kubectl(`patch node/worker-1 --subresource=status -p ${JSON.stringify({ status: { nodeInfo: { kernelVersion: "6.12.0" }, conditions: [{ type: "KernelDeadlock", status: "False" }] } })}`);
  await kubectl("uncordon worker-1");
  await button(page, "Drain").click();
  await button(page.getByRole("dialog"), "Drain node").click();
  await button(page, "Close").click();
  await expectRows(page, /Drained\. \| local, in Rollcall/);
  await kubectl("uncordon worker-1");
  await kubectl("taint node worker-1 patching-");
  await kubectl("label nodes --all patched-");
  await expectRows(
    page,
    /Joined the cluster/, /Labels set: patched=yes \| kubectl-label/, /Taints added: patching=now:PreferNoSchedule \| kubectl-taint/, /Rebooted/, /6\.12\.0 → 6\.13\.0/,
    /Problem The condition KernelDeadlock became True\. \| detector/, /Uncordoned\. \| Not known/, /Taints removed/, /Labels removed: patched/,
  );
  expect((await rows(page)).filter((row) => /^Node/.test(row) && !row.startsWith("Node worker-1 |"))).toEqual([]);

  await link(page.getByRole("complementary"), "Timeline").click();
  await expectRows(page, /^Node worker-\d worker-\d worker-\d and 1 more \| Labels set: patched=yes/);
  await page.getByRole("searchbox", { name: "Node" }).fill("worker-2");
  await expect.poll(async () => (await rows(page)).filter((row) => /^Node/.test(row) && !row.startsWith("Node worker-2 |"))).toEqual([]);
  await expectRows(page, /Labels set: patched=yes/);
});

test("after a restart it has what the cluster remembers, and says how far back it can see", async ({ page, launch, namespace, kubectl }) => {
  const first = await launch([]);
  await guardAgent(kubectl, "1s");
  await kubectl("set image daemonset/agent main=agent:crash");
  await expect.poll(() => kubectl("get daemonset/agent -o jsonpath={.metadata.annotations}")).toContain("rolled-back");
  await first.stop();
  // A console takes what happened in the second of its start for something that it has seen.
  const stopped = Math.floor(Date.now() / 1000);
  await expect.poll(() => Math.floor(Date.now() / 1000)).toBeGreaterThan(stopped);

  const server = await launch([]);
  await visit(page, server.link);
  await visit(page, `${server.origin}${CLUSTER}/timeline?workload=${namespace}/agent`);
  await expectRows(page, /Created/, /A new revision was made\. Image: agent:crash/, /rollout of revision 2 began\. \| Rollcall's guard/, /The guard stopped revision 2\. It failed on worker-/, /Warning BackOff/);
  await expect(page.getByText(/This console has been recording for \d+s\./)).toBeVisible();
  await page.getByLabel("Show warning events").uncheck();
  await expect(page.getByText("BackOff")).toHaveCount(0);
});
