// Several contexts in one kubeconfig.

import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { CONTEXT, LIST, cells, expect, link, rollOut, visit } from "./support/fixtures.js";
import { certify, freeHost, serve } from "./support/processes.js";
import { SIGN_IN_ERRORS, adminToken, pasteToken, readKubeconfig, signIn, test } from "./support/team.js";

/** The sandbox's kubeconfig, with further contexts of these names. */
function extend(sandbox, folder, contexts) {
  const config = readKubeconfig(sandbox);
  for (const [name, { cluster = config.clusters[0].cluster, user = { token: "the console's own" } }] of Object.entries(contexts)) {
    config.clusters.push({ name, cluster });
    config.users.push({ name, user });
    config.contexts.push({ name, context: { cluster: name, user: name } });
  }
  writeFileSync(join(folder, "kubeconfig"), JSON.stringify(config));
  return { kubeconfig: join(folder, "kubeconfig") };
}

const plugin = (script) => ({ exec: { apiVersion: "client.authentication.k8s.io/v1", interactiveMode: "Never", command: "sh", args: ["-c", script] } });

test("every context is listed with its health, a dead one slows no other, and a plugin runs on first use and again for a new token", async ({ page, context, launch, later, folder, sandbox, namespace, kubectl }) => {
  await kubectl(`create clusterrolebinding ${namespace} --clusterrole=cluster-admin --serviceaccount=${namespace}:default`);
  // A token dies with the Secret that it is bound to.
  const rotate = async (secret) => {
    await kubectl(`create secret generic ${secret}`);
    const token = await kubectl(`create token default --bound-object-kind=Secret --bound-object-name=${secret}`);
    writeFileSync(join(folder, "credential"), JSON.stringify({ apiVersion: "client.authentication.k8s.io/v1", kind: "ExecCredential", status: { token, expirationTimestamp: new Date(Date.now() + 65_000) } }));
    return token;
  };
  const [old, silent] = [await rotate("old"), later(await serve(() => {}))];
  const server = await launch([], extend(sandbox, folder, {
    plugged: { user: plugin(`touch ${folder}/ran; cat ${folder}/credential`) },
    broken: { user: plugin("echo hunter2; exit 1") },
    refused: { cluster: { server: `https://${await freeHost()}` } },
    silent: { cluster: { server: `http://${silent.host}` } },
  }));
  const health = async () => Object.fromEntries((await cells(page, "Clusters")).map((row) => row.slice(0, 2)));
  await visit(page, server.link);
  await link(page, "Switch cluster").click();
  await expect.poll(health).toEqual({ [CONTEXT]: "Connected", plugged: "Reachable", broken: "Reachable", refused: "Down", silent: "Down" });
  expect(existsSync(join(folder, "ran"))).toBe(false);

  const other = await context.newPage();
  await visit(other, `${server.origin}/clusters/broken/daemonsets`);
  await expect(other.getByText("cannot use this context's credentials")).toBeVisible();
  expect(await other.content()).not.toContain("hunter2");
  await visit(other, `${server.origin}/clusters/silent/daemonsets`);
  await link(page, "plugged").click();
  await rollOut(kubectl, "agent");
  await visit(page, `${server.origin}/clusters/plugged/daemonsets/${namespace}/agent`);
  await expect(page.getByText("Healthy")).toBeVisible();
  await expect(other.getByRole("alert")).toContainText("Cannot reach the cluster");

  await rotate("new");
  await kubectl("delete secret/old");
  await expect.poll(() => kubectl(`get daemonsets --token=${old}`).catch(String)).toContain("Unauthorized");
  await expect(async () => {
    await visit(page, `${server.origin}/clusters/plugged/daemonsets/${namespace}/agent?tab=yaml`);
    await expect(page.getByRole("textbox", { name: "YAML" })).toContainText("agent:1", { timeout: 5000 });
  }).toPass({ timeout: 60_000 });

  writeFileSync(join(folder, "credential"), '"hunter2"');
  await expect(page.getByRole("alert").first()).toContainText("cannot renew the credentials");
  expect(await page.content()).not.toContain("hunter2");
});

test("a token goes only to the cluster that it was given for", async ({ page, launch, later, folder, sandbox, expectedErrors }) => {
  expectedErrors.push(SIGN_IN_ERRORS);
  const [tls, seen, token] = [await certify(folder), [], adminToken(sandbox)];
  const spy = later(await serve(({ headers }, response) => (seen.push(headers.authorization), response.writeHead(401).end()), tls));
  const cluster = { server: `https://${spy.host}`, "certificate-authority-data": readFileSync(tls.certificate, "base64") };
  const server = await launch(["--auth=token"], extend(sandbox, folder, { other: { cluster } }));
  await signIn(page, server.origin + LIST, token);
  await link(page, "Switch cluster").click();
  await expect.poll(() => cells(page, "Clusters")).toContainEqual(["other", "Reachable", expect.stringContaining("Needs a token")]);
  await link(page, "other").click();
  await expect(page.getByText("Cluster other")).toBeVisible();
  await pasteToken(page, "for-the-other");
  await expect(page.getByRole("alert")).toContainText("does not accept");

  const headers = { authorization: `Bearer ${token}`, "content-type": "application/json" };
  expect((await fetch(`${server.origin}/clusters/other/nodes`, { headers })).status).toBe(401);
  const stray = await fetch(`${server.origin}/clusters/other/nodes`, { headers: { authorization: "Bearer whose" } });
  expect(await stray.text(), "the home was not asked about it").not.toContain("does not accept");
  const answer = await fetch(`${server.origin}/api/templates`, { method: "POST", headers, body: '{"cluster":"other"}' });
  expect((await answer.json()).Err.code).toBe("no-token-for");
  await fetch(`${server.origin}/clusters/other/nodes`, { headers: { authorization: "Bearer by-header", "rollcall-cluster": "other" } });
  expect(new Set(seen)).toEqual(new Set([undefined, "Bearer for-the-other", "Bearer by-header"]));
});
