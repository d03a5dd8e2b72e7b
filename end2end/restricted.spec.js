import { readFile, writeFile } from "node:fs/promises";

import { LIST, WORKERS, button, expect, legend, link, rollOut, test, visit } from "./support/fixtures.js";
import { field, step } from "./support/form.js";
import { startConsole } from "./support/processes.js";

test("a user with rights in one namespace names it and works there", async ({ page, sandbox, namespace, kubectl }) => {
  await rollOut(kubectl, "agent");
  await kubectl("create role reader --verb=get,list,watch --resource=daemonsets,pods");
  await kubectl(`create rolebinding reader --role=reader --serviceaccount=${namespace}:default`);
  const config = JSON.parse(await readFile(sandbox.kubeconfig));
  config.users[0].user.token = await kubectl("create token default");
  await writeFile(`${sandbox.kubeconfig}-reader`, JSON.stringify(config));
  const server = await startConsole(`${sandbox.kubeconfig}-reader`);

  await visit(page, server.link);
  await page.getByLabel("Your namespace").fill(namespace);
  await button(page, "Open namespace").click();
  await link(page, "agent").click();
  await expect(legend(page)).toContainText(`Updated and available ${WORKERS}No pod 0`);
  await expect(page.getByText("Left out: the nodes that you may not")).toBeVisible();
  await link(page, "Events").click();
  await expect(page.getByText("You need “list” and “watch” on events here.")).toBeVisible();
  await expect(button(page, "Delete DaemonSet")).toBeDisabled();
  await expect(link(page, "Edit")).toHaveAttribute("title", `You lack “update” on daemonsets in ${namespace}.`);

  await visit(page, `${server.origin}${LIST}/${namespace}/agent/edit`);
  await expect(page.getByText("You need “list” and “watch” on nodes here.")).toBeVisible();
  await step(page, "Scheduling");
  await field(page, "Service account").pressSequentially("typed");
  await expect(page.getByText("No suggestions, but you can type a value. Forbidden")).toBeVisible();
  await button(page, "Review plan").click();
  await expect(page.getByRole("alert")).toContainText('cannot update resource "daemonsets"');
  await expect(field(page, "Service account")).toHaveValue("typed");

  await page.goto("about:blank");
  await server.stop();
});
