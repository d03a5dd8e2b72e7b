// Pages say only what is so: about a stuck rollout, about its history, and to a user who sees a part of the cluster.

import { CLUSTER, LIST, WORKERS, button, expect, link, rollOut, visit } from "./support/fixtures.js";
import { field, fill } from "./support/form.js";
import { SIGN_IN_ERRORS, pasteToken, test } from "./support/team.js";

const card = (page, name) => page.getByRole("region", { name, exact: true });
const diagnosis = (page) => card(page, "What blocks the rollout");
const heading = (page) => page.locator("main > header");

async function apply(page, label) {
  await button(page.getByRole("dialog"), label).click();
  await expect(page.getByRole("dialog")).toBeHidden();
}

test("a taken host port is diagnosed as that, with its holder and the button that mends it", async ({ page, namespace, kubectl }) => {
  const ports = [{ containerPort: 7181, hostPort: 7181 }];
  await kubectl("create -f -", JSON.stringify({ apiVersion: "v1", kind: "Pod", metadata: { name: "squatter" }, spec: { nodeName: "worker-1", containers: [{ name: "main", image: "web:1", ports }] } }));
  await rollOut(kubectl, "agent", { extra: "      nodeSelector: {kubernetes.io/hostname: worker-1}" });
  await kubectl(`patch daemonset/agent -p ${JSON.stringify({ spec: { template: { spec: { containers: [{ name: "main", ports }] } } } })}`);
  await visit(page, `${LIST}/${namespace}/agent?tab=rollout`);
  await expect(diagnosis(page)).toContainText(/Host port taken.*port 7181\/TCP is held by/);
  await expect(link(diagnosis(page), `${namespace}/squatter`)).toBeVisible();
  await button(diagnosis(page), "Drop host port 7181/TCP").click();
  await apply(page, "Update DaemonSet");
  await kubectl("rollout status daemonset/agent --timeout=120s");
  await expect(diagnosis(page)).toBeHidden();
  await kubectl("delete pod/squatter --wait=false");
});

test("two bad releases are rolled back to the one that runs, and the history keeps why and when", async ({ page, namespace, kubectl }) => {
  await rollOut(kubectl, "agent", { extra: "      initContainers: [{name: prepare, image: 'setup:7'}]" });
  await visit(page, `${LIST}/${namespace}/agent?tab=rollout`);
  await expect(button(heading(page), "Roll back")).toBeDisabled();
  for (const [image, cause] of [["agent:unpullable", "Image pull failing"], ["agent:crash", "Crash loop"]]) {
    await kubectl(`set image daemonset/agent main=${image}`);
    await expect(diagnosis(page)).toContainText(cause);
  }
  await expect(button(diagnosis(page), "Roll back to revision 1")).toBeEnabled();
  await visit(page, `${LIST}?namespace=${namespace}`);
  await expect(page.getByRole("row", { name: /agent/ })).toContainText(new RegExp(`agent:crash.*${WORKERS - 1} of ${WORKERS} pods still run: +agent:1`));

  await visit(page, `${LIST}/${namespace}/agent?tab=logs&revision=3`);
  await expect(button(heading(page), "Roll back")).toBeEnabled();
  await page.keyboard.press("Control+k");
  await page.getByRole("option", { name: /^Roll back/ }).click();
  await field(page, "Reason for change").fill("it crashes");
  await apply(page, "Roll back to revision 1");
  await expect(page, "the filter of the logs stays behind").toHaveURL(/agent\?tab=rollout$/);
  await kubectl("rollout status daemonset/agent --timeout=120s");

  await button(page, "Set image").click();
  await fill(page, { "Image of main": "agent:2" });
  await button(page, "Review plan").click();
  await apply(page, "Update DaemonSet");
  await link(page, "History").click();
  await expect(page.getByRole("row", { name: /^5 Current/ })).toBeVisible();
  await expect(page.getByRole("row", { name: /^4 / })).toContainText(/Restored with the reason: it crashes.*Restored. First made.*setup:7 \(init\).*agent:1/);
});

test("a guarded rollout that waits or is paused says so everywhere, and a promotion says what it skips", async ({ page, context, namespace, kubectl }) => {
  await rollOut(kubectl, "agent");
  const annotations = { "rollcall.internal/waves": "1,25%,100%", "rollcall.internal/soak": "1h", "rollcall.internal/promotion": "manual" };
  await kubectl(`patch daemonset/agent -p ${JSON.stringify({ metadata: { annotations }, spec: { updateStrategy: { type: "OnDelete" } } })}`);
  await kubectl("set image daemonset/agent main=agent:2");
  await visit(page, `${LIST}/${namespace}/agent?tab=rollout`);
  await expect(card(page, "Progress")).toContainText("1 node → 25% → 100%");
  await expect(button(page, "Skip the soak time and promote")).toBeVisible();

  await kubectl("annotate daemonset/agent rollcall.internal/paused=true");
  await expect(heading(page)).toContainText("Rollout paused");
  await expect(card(page, "Guard")).toContainText("revision 2 is paused");
  await expect(card(page, "Guard").getByText(/^(Soaking|Updating)$/)).toHaveCount(0);

  await kubectl("annotate daemonset/agent --overwrite rollcall.internal/paused- rollcall.internal/soak=1s");
  await expect(heading(page)).toContainText("Awaiting promotion");
  const first = await context.newPage();
  await visit(first, `${LIST}?namespace=${namespace}`);
  await expect(card(first, "Stuck rollouts").getByRole("listitem")).toHaveText([`${namespace}/agent Awaiting promotion`]);

  await button(page, "Abort and roll back").click();
  await apply(page, "Abort and roll back");
  await expect(card(page, "Progress").getByRole("status")).toHaveText("Rolled back");
  await expect(card(page, "Progress").getByRole("progressbar")).toBeHidden();
});

test("a line of JSON is found by what the page shows, and its long numbers are whole", async ({ page, namespace, kubectl }) => {
  const value = ['{"msg":"first","id":1234}', '{"msg":"second","trace":12345678901234567890123}'].join("\n");
  await kubectl("create -f -", JSON.stringify({ apiVersion: "v1", kind: "Pod", metadata: { name: "talker" }, spec: { containers: [{ name: "main", image: "agent:1", env: [{ name: "SANDBOX_LOG", value }] }] } }));
  await kubectl("wait --for=condition=Ready pod/talker");
  await visit(page, `${CLUSTER}/pods/${namespace}/talker/logs`);
  await expect(page.getByText("12345678901234567890123")).toBeVisible();
  await page.getByRole("searchbox").last().fill("id=1234");
  await expect(page.getByText("12345678901234567890123")).toBeHidden();
  await expect(page.getByText("first")).toBeVisible();
});

test("a limited user lands on their namespaces, gets no all-clear, and is told which right they lack", async ({ page, launch, sandbox, namespace, kubectl, expectedErrors }) => {
  expectedErrors.push(SIGN_IN_ERRORS);
  await rollOut(kubectl, "agent");
  const account = `--serviceaccount=default:${namespace}`;
  await sandbox.kubectl(`-n default create serviceaccount ${namespace}`);
  await kubectl("create role reader --verb=get,list,watch --resource=daemonsets");
  await kubectl(`create rolebinding reader --role=reader ${account}`);
  await kubectl(`create clusterrole ${namespace} --verb=list --resource=namespaces`);
  await kubectl(`create clusterrolebinding ${namespace} --clusterrole=${namespace} ${account}`);
  const token = await sandbox.kubectl(`-n default create token ${namespace}`);
  const signIn = async () => {
    const server = await launch(["--auth=token"]);
    await page.goto(server.origin + LIST);
    await pasteToken(page, `Bearer ${token}`);
    await page.locator("html[data-interactive]").waitFor();
    return server;
  };

  const { origin } = await signIn();
  await expect(link(page, "agent")).toBeVisible();
  await expect(page.getByLabel("Namespace", { exact: true })).toContainText(/The \d+ namespaces? found/);
  for (const name of ["Stuck rollouts", "Gaps in coverage", "Nodes with problems"]) await expect(card(page, name)).toContainText("Cannot tell");
  await visit(page, `${origin}${CLUSTER}/templates`);
  await expect(page.getByText("You lack “list” on configmaps in default.")).toBeVisible();
  await visit(page, `${origin}${CLUSTER}/join`);
  await expect(page.getByText(/You lack “(get|list)” on (configmaps in kube-public|secrets in kube-system)/).first()).toBeVisible();
  await expect(page.getByText("is forbidden")).toHaveCount(0);

  await test.step("a shell needs get as well as create", async () => {
    await kubectl("create role shell --verb=create --resource=pods/exec");
    await kubectl("create role pods --verb=get,list,watch --resource=pods");
    for (const role of ["shell", "pods"]) await kubectl(`create rolebinding ${role} --role=${role} ${account}`);
    await kubectl(`delete clusterrolebinding ${namespace}`);
    const pod = await kubectl("get pods -o jsonpath={.items[0].metadata.name}");
    await visit(page, `${(await signIn()).origin}${CLUSTER}/pods/${namespace}/${pod}?tab=terminal`);
    await expect(page.getByRole("note")).toContainText(`You lack “get” on pods/exec in ${namespace}.`);
  });

  await test.step("a namespace that had to be named is remembered, even by another replica", async () => {
    await signIn();
    await expect(page.getByText("No namespace of yours is known yet")).toBeVisible();
    await page.getByLabel("Your namespace", { exact: true }).fill(namespace);
    await button(page, "Open namespace").click();
    await expect(link(page, "agent")).toBeVisible();
    await signIn();
    await expect(link(page, "agent")).toBeVisible();
  });
});

test("a plan says that a rollout is paused, that a rollback would be undone, and that a canary is no node", async ({ page, namespace, kubectl }) => {
  await rollOut(kubectl, "agent");
  // Revisions are dated in whole seconds.
  const first = Math.floor(Date.now() / 1000);
  await expect.poll(() => Math.floor(Date.now() / 1000)).toBeGreaterThan(first);
  await kubectl("set image daemonset/agent main=agent:crash");
  await expect.poll(() => kubectl("rollout history daemonset/agent")).toMatch(/^2/m);
  await kubectl("rollout undo daemonset/agent");
  await expect.poll(() => kubectl("rollout history daemonset/agent")).toMatch(/^3/m);
  await kubectl(`patch daemonset/agent -p ${JSON.stringify({ metadata: { annotations: { "rollcall.internal/paused": "true" } }, spec: { updateStrategy: { type: "OnDelete" } } })}`);
  await visit(page, `${LIST}/${namespace}/agent?tab=rollout`);
  await button(heading(page), "Roll back").click();
  await expect(page.getByRole("dialog")).toContainText("The last rollback went away from this very template, revision 2");
  await expect(page.getByRole("dialog")).toContainText("The rollout is paused");
  await page.keyboard.press("Escape");

  await kubectl("annotate daemonset/agent rollcall.internal/paused- rollcall.internal/waves=1,100%");
  await button(page, "Guard settings").click();
  await field(page, "Waves").fill("50%,10%");
  await button(page, "Review plan").click();
  await expect(field(page, "Waves")).toBeFocused();
  await field(page, "Waves").fill("1,100%");
  await field(page, "Canary nodes").fill("wroker-1");
  await button(page, "Review plan").click();
  await expect(page.getByRole("dialog")).toContainText("The canary settings match none");
});
