// DaemonSets against node pools: the page, `rollcall report`, and the shares in a plan.

import { readFile } from "node:fs/promises";

import { CLUSTER, LIST, button, cells, daemonSet, expect, link, rollOut, test, visit } from "./support/fixtures.js";
import { ROLLCALL, run } from "./support/processes.js";

const requests = (cpu, memory) => `          resources: {requests: {cpu: ${cpu}, memory: ${memory}}}\n`;
const EVERYWHERE = "      tolerations: [{operator: Exists}]\n";

const rollcall = (sandbox, line, input) => run(ROLLCALL, [...line.split(" "), "--kubeconfig", sandbox.kubeconfig], { input });

test.beforeAll(async ({ sandbox }) => {
  await sandbox.kubectl("label nodes worker-1 worker-2 eks.amazonaws.com/nodegroup=system");
  await sandbox.kubectl("label nodes worker-3 worker-4 worker-5 worker-6 karpenter.sh/nodepool=spot");
});
test.afterAll(({ sandbox }) => sandbox.kubectl("label nodes --all eks.amazonaws.com/nodegroup- karpenter.sh/nodepool-"));
test.afterEach(({ kubectl }) => kubectl("delete daemonsets --all --cascade=foreground"));

test("the report's sums are those of kubectl describe node", async ({ sandbox, kubectl }) => {
  const sidecarAndInit = `      initContainers:
        - {name: proxy, image: proxy:1, restartPolicy: Always, resources: {requests: {cpu: 30m, memory: 10Mi}}}
        - {name: setup, image: setup:1, resources: {requests: {cpu: 700m}}}
`;
  await rollOut(kubectl, "agent", { extra: requests("250m", "200Mi") + sidecarAndInit + EVERYWHERE });
  await rollOut(kubectl, "limited", { extra: "          resources: {limits: {cpu: 15m, memory: 3Mi}}\n" });
  const { pools } = JSON.parse((await rollcall(sandbox, "report -o json --pool-label kubernetes.io/hostname")).stdout);
  const described = (await sandbox.kubectl("describe nodes")).split(/^Name: +/m).slice(1).map((text) => {
    const [, cpu, memory] = text.split("Allocated resources")[1].match(/cpu +(\d+)m .*\n +memory +(\d+)Mi/);
    return [text.split("\n")[0], { cpu: cpu / 1000, memory: memory * 2 ** 20 }];
  });
  expect(described).toHaveLength(8);
  expect(Object.fromEntries(pools.map(({ name, requested }) => [name, requested]))).toEqual(Object.fromEntries(described));
});

test("the page finds the pools, shows what really runs and what it takes, and exports that as text", async ({ page, sandbox, namespace, kubectl }) => {
  await rollOut(kubectl, "agent", { image: "agent:1.0", extra: requests("400m", "1Gi") });
  await rollOut(kubectl, "ingress", { extra: `${requests("800m", "1Gi")}      nodeSelector: {eks.amazonaws.com/nodegroup: system}` });
  await visit(page, LIST);
  await link(page, "Fleet").click();
  const pools = () => cells(page, "Node pools");
  await expect.poll(async () => (await pools()).map(([name]) => name)).toEqual(["system 2 nodes", "spot 4 nodes", "(no pool) 2 nodes"]);
  await expect.poll(async () => (await pools())[0].slice(1)).toEqual([expect.stringMatching(/^Requested +15\.0%Used now/), expect.stringMatching(/^Requested +6\.3%Used now|^Requested +6\.2%Used now/)]);
  const widths = await page.locator(".share svg").first().locator("rect").evaluateAll((parts) => parts.map((part) => part.getBoundingClientRect().width));
  expect(widths[1] / widths[0], "ingress requests twice as much as agent").toBeCloseTo(2, 1);

  await kubectl("set image daemonset/agent main=agent:unpullable");
  const agent = page.getByRole("row", { name: new RegExp(`^agent ${namespace}`) });
  await expect(agent).toContainText("unpullable · 1 pod (1 not ready)");
  await expect(agent).toContainText("No ready pod on 1 node");
  await expect(agent).toContainText("Requests 5.0% of CPU");

  await kubectl("apply -f -", daemonSet("formula", { image: `'=HYPERLINK("x"),1'`, extra: "      nodeSelector: {kubernetes.io/hostname: worker-1}" }));
  await expect(page.getByRole("row", { name: /^formula/ })).toContainText("1 pod");
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Export CSV").click()]);
  const [exported, printed] = [await readFile(await download.path(), "utf8"), (await rollcall(sandbox, "report -o csv")).stdout];
  for (const csv of [exported, printed]) {
    expect(csv).toContain(`system,2,${namespace},ingress,agent:1,2,2,0,0,16,1.6,10.00,`);
    expect(csv).toContain(`,formula,"'=HYPERLINK(""x""),1",`);
  }
  expect((await rollcall(sandbox, "report")).stdout).toMatch(new RegExp(`system \\(2 nodes\\)[^]*${namespace}/ingress +2/2 +1600m \\(10\\.0%\\) +2048Mi .* agent:1 \\(2\\)`));

  await page.getByLabel("Pool label").selectOption("kubernetes.io/hostname");
  await link(page, "Next").click();
  await expect(page.getByText("pools 6 to 8 of 8")).toBeVisible();
  expect(await pools()).toHaveLength(3);
  await link(page, "Previous").click();
  await page.getByLabel("Pool label").selectOption("topology.kubernetes.io/zone");
  await expect.poll(async () => (await pools()).map(([name]) => name).sort()).toEqual(["a", "b", "c"].map((zone) => expect.stringContaining(`eu-west-1${zone}`)));
});

test("an agent that is too large for one size of node is named, and a plan says how a change moves the share", async ({ page, sandbox, namespace, kubectl }) => {
  await rollOut(kubectl, "agent", { extra: requests("1", "1Gi") + EVERYWHERE });
  const { stdout } = await rollcall(sandbox, `plan -f - -n ${namespace} -o json`, daemonSet("agent", { extra: requests("2", "1Gi") + EVERYWHERE }));
  expect(JSON.parse(stdout).shares.find(({ pool }) => pool === "spot")).toMatchObject({ before: { cpu: 12.5 }, after: { cpu: 25 } });

  await visit(page, `${LIST}/${namespace}/agent`);
  await button(page, "Delete DaemonSet").click();
  await expect(page.getByRole("dialog")).toContainText("In the node pool “spot”, DaemonSets request 12.5% → 0.0% of the CPU");

  await kubectl("apply -f -", daemonSet("heavy", { extra: requests("3500m", "1Gi") + EVERYWHERE }));
  await visit(page, `${CLUSTER}/fleet`);
  const tooLarge = page.getByRole("alert").filter({ hasText: "too large" });
  await expect(tooLarge).toContainText(/heavy is too large for 1 of its nodes.*3500m.*\(medium, .*leave 3\..*\(large, /);
  await expect.poll(() => kubectl("get pods -l app=heavy --field-selector=spec.nodeName= -o name"), "the scheduler agrees").toMatch(/^pod\/\S+$/);

  await kubectl("delete daemonset heavy");
  await kubectl("apply -f -", "apiVersion: v1\nkind: LimitRange\nmetadata: {name: cpu}\nspec: {limits: [{type: Container, defaultRequest: {cpu: 3500m}}]}");
  await expect.poll(() => kubectl("run probe --image=agent:1 --dry-run=server -o yaml")).toContain("3500m");
  await kubectl("apply -f -", daemonSet("defaulted", { extra: EVERYWHERE }));
  await expect(tooLarge, "admission's request counts").toContainText(/defaulted is too large for 1 of its nodes.*3500m/);
});
