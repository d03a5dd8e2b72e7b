import { CLUSTER, button, cells, expect, visit } from "./fixtures.js";
import { field, fill, step } from "./form.js";

export const workers = (...numbers) => numbers.map((number) => `worker-${number}`);

/** The node of each pod of an app, by kubectl, in order. A pod that is leaving is "leaving", and one without a node "none". */
export async function nodesOf(kubectl, app) {
  const { items } = JSON.parse(await kubectl(`get pods -l app=${app} -o json`));
  return items.map(({ metadata, spec }) => (metadata.deletionTimestamp ? "leaving" : (spec.nodeName ?? "none"))).sort();
}

export const untilOn = (kubectl, app, nodes) => expect.poll(() => nodesOf(kubectl, app)).toEqual(nodes);

export async function podNames(kubectl, selector = "") {
  return (await kubectl(`get pods --field-selector=${selector} -o jsonpath={.items[*].metadata.name}`)).split(" ").sort();
}

/** The open plan's effects on pods, each as "effect workload node". */
export async function forecast(page) {
  await expect(page.getByRole("region", { name: "What happens to pods" })).toBeVisible();
  const rows = await cells(page, "What happens to pods");
  const nodes = (where) => where.match(/(worker|gpu|control-plane)-\d/g);
  return rows.flatMap(([effect, workload, , where]) => nodes(where).map((node) => `${effect} ${workload.split(/[/ ]/)[1]} ${node}`));
}

/** Opens the form of a new workload on its scheduling step. */
export async function startWorkload(page, list, values) {
  await visit(page, `${CLUSTER}/${list}/new`);
  await fill(page, values);
  await step(page, "Containers");
  await field(page, "Image").fill("app:1");
  await step(page, "Scheduling");
}

/** `workload` is `list/namespace/name`. */
export const editScheduling = (page, workload) => visit(page, `${CLUSTER}/${workload}/edit?step=3`);

/** Opens the plan for kubectl's words on one node. */
export async function planTaint(page, node, words) {
  await visit(page, `${CLUSTER}/nodes/${node}`);
  await button(page, "Edit taints").click();
  await page.getByRole("textbox", { name: "Taints" }).fill(words);
  await button(page, "Review plan").click();
}

export async function applyAndClose(page, label) {
  await button(page, label).click();
  await expect(page.getByRole("dialog")).toContainText(/(was|were) applied/);
  await button(page, "Close").click();
}

/** For a plan in the form, which leads on to the workload's page. */
export async function applyAndLeave(page, label) {
  await button(page, label).click();
  await expect(page.getByRole("navigation", { name: "Sections" })).toBeVisible();
}
