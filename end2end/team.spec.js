// `--auth token`, and each user's own rights.

import { writeFileSync } from "node:fs";
import { join } from "node:path";

import { accessibilityViolations } from "./support/axe.js";
import { CLUSTER, CONTEXT, LIST, WORKERS, button, daemonSet, expect, legend, link, rollOut, typeManifest, visit } from "./support/fixtures.js";
import { field, fill } from "./support/form.js";
import { status } from "./support/http.js";
import { ROLLCALL, run } from "./support/processes.js";
import { SIGN_IN_ERRORS, adminToken, audit, pasteToken, signIn, test } from "./support/team.js";

test.beforeEach(({ expectedErrors }) => void expectedErrors.push(SIGN_IN_ERRORS));

async function account(kubectl, namespace, verbs, resources) {
  await kubectl(`create role own --verb=${verbs} --resource=${resources}`);
  await kubectl(`create rolebinding own --role=own --serviceaccount=${namespace}:default`);
  return kubectl("create token default");
}

test("a user with rights in one namespace works there, is told what they lack, and loses a live page with the right", async ({ page, launch, sandbox, namespace, kubectl }) => {
  await sandbox.kubectl("-n kube-system apply -f -", daemonSet("not-theirs"));
  const token = await account(kubectl, namespace, "get,list,watch,create,update", "daemonsets,pods,pods/log,controllerrevisions,events");
  const server = await launch(["--auth=token"]);
  await page.goto(server.origin + LIST);
  await pasteToken(page, "wrong");
  await expect(page.getByRole("alert")).toContainText("does not accept this token");
  expect(await accessibilityViolations(page)).toEqual([]);
  await pasteToken(page, token);
  await page.locator("html[data-interactive]").waitFor();
  await expect(page.getByText(`system:serviceaccount:${namespace}:default`)).toBeVisible();

  await test.step("create and roll out", async () => {
    await link(page, "Create from YAML").click();
    await typeManifest(page, daemonSet("agent"));
    await button(page, "Review plan").click();
    await expect(page.getByRole("form", { name: "Plan" })).toContainText(new RegExp(`nodes.*Cluster ${CONTEXT}`, "s"));
    await button(page, "Create DaemonSet").click();
    await expect(legend(page)).toContainText(`Updated and available ${WORKERS}`);
    await button(page, "Set image").click();
    await fill(page, { "Image of main": "agent:2" });
    await button(page, "Review plan").click();
    await button(page, "Update DaemonSet").click();
    await expect(page.getByRole("region", { name: "Progress" })).toContainText("Rolled out");
    const object = `DaemonSet ${namespace}/agent`;
    const lines = audit(server).map(({ user, action, object, result }) => `${user.split(":").at(-2)} ${action} ${object} ${result}`);
    expect(lines.slice(1)).toEqual([`${namespace} create ${object} done`, `${namespace} update ${object} done`]);
    expect(server.log()).not.toContain(token);
  });

  await test.step("what is forbidden says why, and blanks nothing else", async () => {
    await expect(button(page, "Delete DaemonSet")).toBeDisabled();
    await expect(page.getByRole("note")).toHaveText(`You lack “delete” on daemonsets in ${namespace}.`);
    await link(page, "Nodes").click();
    await expect(page.getByText("You need “list” and “watch” on nodes here.")).toBeVisible();
    await visit(page, `${server.origin}${LIST}?namespace=kube-system`);
    await expect(page.getByText("You need “list” and “watch” on daemonsets here.")).toBeVisible();
    await visit(page, server.origin + LIST);
    await expect(link(page, "agent")).toBeVisible();
    expect(await page.content()).not.toContain("not-theirs");
  });

  await test.step("a revoked right stops an open log, and then an open page", async () => {
    await visit(page, `${server.origin}${LIST}/${namespace}/agent?tab=logs`);
    await expect(page.getByText("Following")).toBeVisible();
    await kubectl('patch role/own --type=json -p [{"op":"replace","path":"/rules/0/resources","value":["pods"]}]');
    await expect(page.getByText(`You lack “get” on pods/log in ${namespace}.`)).toBeVisible();
    await kubectl("delete rolebinding/own");
    await expect(page.getByText("You need “list” and “watch” on daemonsets here.")).toBeVisible();
  });
  await sandbox.kubectl("-n kube-system delete daemonset/not-theirs");
});

test("a sign-in holds on every replica until it is ended there too, and a stored sign-out outlasts a restart", async ({ page, context, launch, folder, sandbox, namespace }) => {
  writeFileSync(join(folder, "key"), "k".repeat(32));
  const flags = ["--auth=token", `--session-key-file=${folder}/key`, `--session-namespace=${namespace}`];
  const [first, second] = [await launch(flags), await launch(flags)];
  await signIn(page, `${first.origin}${CLUSTER}/nodes?search=gpu`, adminToken(sandbox));
  await expect(page).toHaveURL(/nodes\?search=gpu$/);
  const [pass] = (await context.cookies()).filter(({ name }) => name.startsWith("rollcall-pass"));
  expect(pass).toMatchObject({ httpOnly: true, sameSite: "Lax", secure: false });
  const answer = (server, value = pass.value) => status(server.origin + LIST, { cookie: `${pass.name}=${value}` });
  expect([await answer(second), await answer(second, `A${pass.value.slice(1, -4)}`)]).toEqual([200, 401]);

  const other = await context.newPage();
  await visit(other, second.origin + LIST);
  await button(page, "Sign out").click();
  await expect(page.getByLabel("Bearer token")).toBeVisible();
  await expect(other.getByRole("alert")).toContainText("Your sign-in has ended");
  expect([await answer(first), await answer(second), await answer(await launch(flags))]).toEqual([401, 401, 401]);
  const stored = JSON.parse(await sandbox.kubectl(`-n ${namespace} get configmap/rollcall-sign-outs -o json`));
  expect([stored.metadata.annotations, stored.data]).toEqual([{ "rollcall.internal/format": "1" }, { [audit(first)[0].object]: expect.stringMatching(/^\d{10}$/) }]);

  await signIn(page, first.origin + LIST, adminToken(sandbox));
  await expect(other.getByRole("alert")).toBeHidden();
});

test("signing out asks, and then leaves no draft for the next user", async ({ page, launch, sandbox }) => {
  const create = `${(await launch(["--auth=token"])).origin}${LIST}/new`;
  await signIn(page, create, adminToken(sandbox));
  await field(page, "Name").fill("private");
  await expect.poll(() => page.evaluate(() => localStorage.length)).toBe(1);
  page.once("dialog", (question) => question.dismiss());
  await button(page, "Sign out").click();
  await expect(field(page, "Name")).toHaveValue("private");
  page.once("dialog", (question) => question.accept());
  await button(page, "Sign out").click();
  await expect(page.getByLabel("Bearer token")).toBeVisible();
  await signIn(page, create, adminToken(sandbox));
  await expect(field(page, "Name")).toHaveValue("");
});

test("a sign-in expires, and leads only to a page of the console", async ({ page, launch, sandbox }) => {
  const server = await launch(["--auth=token", "--session-lifetime=8s"]);
  await signIn(page, `${server.origin}/sign-in?next=//other.example/clusters`, adminToken(sandbox));
  await expect(page).toHaveURL(server.origin + LIST);
  await expect(page.getByRole("alert")).toContainText("Your sign-in has ended");
  await page.reload();
  await expect(page.getByLabel("Bearer token")).toBeVisible();
});

test("--read-only holds on the server, and stops the controllers", async ({ page, launch, sandbox, server: local, namespace, kubectl }) => {
  await rollOut(kubectl, "agent");
  const server = await launch(["--auth=token", "--read-only", "--reload"]);
  await signIn(page, `${server.origin}${LIST}/${namespace}/agent`, adminToken(sandbox));
  await expect(button(page, "Restart")).toBeDisabled();
  await expect(page.getByRole("note")).toHaveText("This console is read-only.");
  for (const [path, label] of [[`${LIST}/new`, "Save as template"], [`${CLUSTER}/join`, "Create token"]]) {
    await visit(page, server.origin + path);
    await expect(page.getByRole("note")).toHaveText("This console is read-only.");
    await expect(button(page, label)).toBeDisabled();
  }
  await visit(page, `${server.origin}${LIST}?namespace=${namespace}`);
  await page.locator("tbody").getByRole("checkbox").check();
  await expect(button(page, "Edit labels")).toBeDisabled();
  await link(page, "agent").click();
  const call = async (name, data) => (await page.request.post(`${server.origin}/api/${name}`, { data: { cluster: CONTEXT, ...data }, headers: { origin: server.origin } })).json();
  const change = { Manifest: { text: "{apiVersion: v1, kind: Secret, metadata: {name: s}, stringData: {k: hunter2}}", namespace: { Only: namespace }, edit: null } };
  const { pin } = (await call("plan", { change })).Ok;
  expect((await call("apply", { change, pin })).Err[0].what.code).toBe("read-only");
  expect((await call("cancel-drains", { nodes: [] })).Err.code).toBe("read-only");
  expect(await kubectl("get secrets -o name")).toBe("");

  // Only the other console may act on a guard, even while it is stopped and holds no Lease.
  process.kill(local.pid, "SIGSTOP");
  try {
    await kubectl("annotate daemonset/agent rollcall.internal/waves=100% rollcall.internal/soak=1s");
    await kubectl('patch daemonset/agent -p {"spec":{"updateStrategy":{"type":"OnDelete"}}}');
    await kubectl("set image daemonset/agent main=agent:2");
    await expect(legend(page)).toContainText(`old revision ${WORKERS}`);
    await link(page, "ConfigMaps").click();
    await expect(page.getByText("The reload controller is off")).toBeVisible();
  } finally {
    process.kill(local.pid, "SIGCONT");
  }
  await expect.poll(() => kubectl("get daemonset/agent -o jsonpath={.status.updatedNumberScheduled}")).toBe(`${WORKERS}`);
  expect(audit(server).map(({ action, result }) => `${action} ${result}`)).toEqual(["sign-in done", "apply refused"]);
  expect(server.log()).not.toContain("hunter2");
});

test("flags that would leave a gap are refused", async ({ sandbox, folder }) => {
  writeFileSync(join(folder, "key"), "short");
  for (const [flags, cause] of [
    ["--auth=proxy", "--proxy-from"],
    ["--auth=oidc --oidc-client-id=a --public-url=https://a.example --oidc-issuer=http://id.example", "expected an https URL"],
    [`--auth=token --session-key-file=${folder}/key`, "at least 32 bytes"],
    ["--base-path=/api/x", "a path of its own"],
  ]) {
    const { code, stderr } = await run(ROLLCALL, ["serve", "--listen=127.0.0.1:0", `--kubeconfig=${sandbox.kubeconfig}`, ...flags.split(" ")]);
    expect([code > 0, stderr]).toEqual([true, expect.stringContaining(cause)]);
  }
});
