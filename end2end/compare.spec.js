// The DaemonSets of two real control planes, side by side.

import { writeFileSync } from "node:fs";
import { join } from "node:path";

import { CONTEXT, WORKERS, button, expect, link, rollOut, visit } from "./support/fixtures.js";
import { freeHost, startSandbox } from "./support/processes.js";
import { readKubeconfig, test } from "./support/team.js";

const OTHER = "staging, 50%";

test("two clusters' agents are compared live, and one that cannot be reached says so in its column", async ({ page, launch, later, folder, sandbox, namespace, kubectl }) => {
  const other = later(await startSandbox(["--workers=2", "--gpu-nodes=1"]));
  const inOther = (line, input) => other.kubectl(`-n ${namespace} ${line}`, input);
  await other.kubectl(`create namespace ${namespace}`);
  const config = readKubeconfig(sandbox);
  const { clusters, users } = readKubeconfig(other);
  for (const [name, cluster] of [[OTHER, clusters[0].cluster], ["gone", { server: `https://${await freeHost()}` }]]) {
    config.clusters.push({ name, cluster });
    config.users.push({ name, user: users[0].user });
    config.contexts.push({ name, context: { cluster: name, user: name } });
  }
  writeFileSync(join(folder, "kubeconfig"), JSON.stringify(config));
  await Promise.all([rollOut(kubectl, "same"), rollOut(inOther, "same"), rollOut(kubectl, "agent"), rollOut(inOther, "agent", { image: "agent:2" }), rollOut(inOther, "extra")]);
  await inOther("rollout restart daemonset/same");

  const server = await launch([], { kubeconfig: join(folder, "kubeconfig") });
  await visit(page, server.link);
  await link(page, "Compare clusters").click();
  await page.locator("html[data-interactive]").waitFor();
  await expect(page.getByLabel(CONTEXT)).toBeChecked();
  await page.getByLabel(OTHER).check();
  const cellsOf = (name) => page.getByRole("row", { name: new RegExp(`^${name} ${namespace}\\b`) }).locator("th, td");
  await expect(cellsOf("agent")).toContainText([/Running images differ Pod templates differ/, new RegExp(`covered: ${WORKERS} of .*1 · ${WORKERS} pods`), /covered: 2 of 32 · 2 pods/]);
  await expect(cellsOf("extra")).toContainText(["Missing from a cluster", "Not installed", "Healthy"]);
  await expect(cellsOf("same").first(), "a restart is no difference").toHaveText(`same ${namespace}`);

  await cellsOf("agent").getByRole("link", { name: "Show how the template differs" }).click();
  await expect(page.getByRole("dialog").locator("del, ins")).toContainText(["image: agent:1", "image: agent:2"]);
  await button(page, "Close").click();
  await inOther(`patch daemonset/same -p ${JSON.stringify({ metadata: { annotations: { "rollcall.internal/waves": "1,100%" } }, spec: { updateStrategy: { type: "OnDelete" } } })}`);
  await expect(cellsOf("same")).toContainText(["Guards differ", "not guarded", "Guarded, in waves"]);

  await page.getByLabel("gone").check();
  await expect(page.getByRole("columnheader", { name: /^gone/ })).toContainText(/reach|connect/);
  await expect(cellsOf("extra").last()).toHaveText("Cannot tell");
  await other.tell("stop-api");
  await expect(page.getByRole("columnheader", { name: /^staging/ })).toContainText(/reach|connect/);
  await expect(cellsOf("agent")).toContainText([`agent ${namespace}`, "Healthy", "Cannot tell", "Cannot tell"]);
  await expect(page.getByText("More may differ")).toBeVisible();
});
