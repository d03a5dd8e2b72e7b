// Behind a real reverse proxy: a base path, TLS, and users named in headers.

import { writeFileSync } from "node:fs";
import { join } from "node:path";

import { CLUSTER, CONTEXT, LIST, WORKERS, button, expect, legend, link, rollOut, visit } from "./support/fixtures.js";
import { fill } from "./support/form.js";
import { status } from "./support/http.js";
import { certify, freeHost, start } from "./support/processes.js";
import { SIGN_IN_ERRORS, adminToken, signIn, startNginx, test } from "./support/team.js";
import { startWebhook } from "./support/webhook.js";

test.use({ ignoreHTTPSErrors: true });

// nginx would decode the slash in the cluster's name if it stripped the path by itself.
const PASSES = { strips: "if ($request_uri ~ ^/ops/ds/(.*)) { proxy_pass http://consoles/$1; }", keeps: "proxy_pass http://consoles;" };

for (const [manner, pass] of Object.entries(PASSES)) {
  test(`under a base path that the proxy ${manner}, every request stays under it`, async ({ page, context, launch, later, folder, sandbox, namespace, kubectl, expectedErrors }) => {
    expectedErrors.push(SIGN_IN_ERRORS);
    await rollOut(kubectl, "agent");
    const locations = `location /ops/ds/ { ${pass} } location = /ops/ds { return 301 /ops/ds/; } location / { return 418; }`;
    const proxy = later(await startNginx(folder, [await launch(["--auth=token", "--base-path=ops/ds/"])], locations, { tls: await certify(folder) }));
    const [base, paths] = [`${proxy.origin}/ops/ds`, new Set()];
    page.on("request", (request) => paths.add(new URL(request.url()).pathname));
    page.on("websocket", (socket) => paths.add(new URL(socket.url()).pathname));

    await signIn(page, base, adminToken(sandbox));
    expect((await context.cookies(base)).filter(({ name }) => name.startsWith("rollcall-pass"))).toMatchObject([{ secure: true, httpOnly: true, path: "/ops/ds" }]);
    await fill(page, { Namespace: namespace });
    await expect(page).toHaveURL(`${base}${LIST}?namespace=${namespace}`);
    await expect(link(page, "DaemonSets").first()).toHaveAttribute("aria-current", "true");
    await link(page, "agent").click();
    await expect(legend(page)).toContainText(`Updated and available ${WORKERS}`);
    await link(page, "YAML").click();
    await expect(page.getByRole("textbox", { name: "YAML" })).toContainText("agent:1");
    await visit(page, `${base}${LIST}/${namespace}/agent?tab=logs`);
    await expect(page.getByText("sync complete").first()).toBeVisible();
    await button(page, "Delete DaemonSet").click();
    await page.getByLabel("Type “agent” to confirm").fill("agent");
    await button(page.getByRole("dialog"), "Delete DaemonSet").click();
    await expect(page).toHaveURL(base + LIST);
    await button(page, "Sign out").click();
    await expect(page).toHaveURL(`${base}/`);
    expect([...paths]).toEqual(expect.arrayContaining(["/ops/ds/live", "/ops/ds/api/apply", expect.stringMatching(/^\/ops\/ds\/assets\/\w+\/js\/bridge.js$/)]));
    expect([...paths].filter((path) => !path.startsWith("/ops/ds"))).toEqual([]);
  });
}

test("a proxy's headers are believed from its address alone", async ({ page, launch, later, folder, sandbox, namespace, kubectl }) => {
  await rollOut(kubectl, "agent");
  await kubectl("create role agents --verb=get,list,watch --resource=daemonsets,pods");
  await kubectl("create rolebinding agents --role=agents --group=sso:运维");
  const server = await launch(["--auth=proxy", "--proxy-from=127.0.0.2", "--identity-prefix=sso:"]);
  const names = "proxy_set_header X-Forwarded-User $http_test_user; proxy_set_header X-Forwarded-Groups 'other, 运维';";
  const proxy = later(await startNginx(folder, [server], `${names} proxy_bind 127.0.0.2; location / { proxy_pass http://consoles; }`));
  const as = (user) => status(proxy.origin + LIST, user ? { "test-user": user } : {});
  expect([await as("someone"), await as(), await as("system:admin")]).toEqual([200, 401, 401]);
  const direct = { "x-forwarded-user": "someone", "x-forwarded-for": "127.0.0.2", authorization: `Bearer ${adminToken(sandbox)}` };
  expect(await status(server.origin + LIST, direct)).toBe(401);

  await page.setExtraHTTPHeaders({ "test-user": "someone", "impersonate-group": "system:masters" });
  await visit(page, proxy.origin + LIST);
  await page.getByLabel("Your namespace").fill(namespace);
  await button(page, "Open namespace").click();
  await link(page, "agent").click();
  await expect(legend(page)).toContainText(`Updated and available ${WORKERS}`);
  await expect(page.getByText("sso:someone")).toBeVisible();
  await link(page, "Nodes").click();
  await expect(page.getByText("You need “list” and “watch” on nodes here.")).toBeVisible();
});

test("Prometheus reads its metrics, and a stop lets a write finish", async ({ page, launch, later, folder, sandbox, namespace, kubectl, expectedErrors }) => {
  expectedErrors.push(SIGN_IN_ERRORS);
  const server = await launch(["--auth=token"]);
  await signIn(page, `${server.origin}${CLUSTER}/nodes`, adminToken(sandbox));
  const [host, job] = [await freeHost(), { job_name: "console", scrape_interval: "1s", static_configs: [{ targets: [new URL(server.origin).host] }] }];
  writeFileSync(join(folder, "prometheus.yml"), JSON.stringify({ scrape_configs: [job] }));
  later(start("prometheus", [`--config.file=${folder}/prometheus.yml`, `--storage.tsdb.path=${folder}/data`, `--web.listen-address=${host}`]));
  const query = 'sum(rollcall_request_duration_seconds_count{kind="page",status="200"}) + sum(rollcall_open_sockets) + sum(rollcall_clusters{state="up"})';
  const scraped = async () => (await (await fetch(`http://${host}/api/v1/query?${new URLSearchParams({ query })}`)).json()).data.result[0].value[1];
  await expect.poll(() => scraped().catch(String)).toBe("3");

  // A webhook holds the write up until the console has been told to stop.
  const { promise: isHeld, resolve: hold } = Promise.withResolvers();
  const webhook = later(await startWebhook({ kubectl, namespace, folder }, { apiGroups: [""], operations: ["CREATE"], resources: ["secrets"] }, 30, async ({ dryRun }) => {
    if (!dryRun) await new Promise(hold);
    return (webhook.isActive = true);
  }));
  const call = async (name, data) => (await page.request.post(`${server.origin}/api/${name}`, { data: { cluster: CONTEXT, ...data }, headers: { origin: server.origin } })).json();
  const change = { Manifest: { text: "{apiVersion: v1, kind: Secret, metadata: {name: slow}}", namespace: { Only: namespace }, edit: null } };
  let pin;
  await expect.poll(async () => (({ pin } = (await call("plan", { change })).Ok), webhook.isActive)).toBe(true);
  const [applying, release] = [call("apply", { change, pin }), await isHeld];
  const stopped = server.stop();
  await expect(page.getByRole("alert")).toContainText("Cannot reach Rollcall");
  release();
  expect([(await applying).Ok[0].outcome, await stopped]).toEqual(["Done", [0, null]]);
});
