import { CLUSTER, LIST, WORKERS, button, daemonSet, editor, expect, link, retype, test, typeManifest, visit } from "./support/fixtures.js";
import { addPair, field, fill, group, reviewAndApply, step } from "./support/form.js";

/** Does `action`, which must ask a question, and gives the answer. */
async function answer(page, reply, action) {
  await Promise.all([page.waitForEvent("dialog").then((question) => question[reply]()), action()]);
}

/** Types in the open dialog, checks that the backdrop, Escape and Cancel keep the text, and then discards it. */
async function expectGuarded(page, input, text) {
  const dialog = page.getByRole("dialog");
  await input.fill(text);
  await input.blur();
  await page.mouse.click(2, 2);
  await answer(page, "dismiss", () => page.keyboard.press("Escape"));
  await answer(page, "dismiss", () => button(dialog, "Cancel").click());
  await expect(input).toHaveValue(text);
  await answer(page, "accept", () => page.keyboard.press("Escape"));
  await expect(dialog).toBeHidden();
}

/** The second click of a double click, which lands on whatever is under the pointer by then. */
async function clickAgain(page, target) {
  await target.hover();
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
}

const values = (scope) => scope.locator("input").evaluateAll((inputs) => inputs.map((input) => input.value));
const stored = async (kubectl, object) => JSON.parse(await kubectl(`get ${object} -o json`));

test("every dialog asks before it discards typing, and labels are saved from both tabs", async ({ page, namespace, kubectl }) => {
  await kubectl("apply -f -", daemonSet("agent"));
  await visit(page, `${LIST}/${namespace}/agent`);
  const dialog = page.getByRole("dialog");
  await button(page, "Edit labels").click();
  await addPair(page, "Labels", "own", "a");
  await addPair(page, "Labels", "own", "b", 2);
  await button(page, "On its pods").click();
  await addPair(page, "Labels", "pods", "c", 2);
  await button(page, "Review plan").click();
  await expect(field(page, "Key 2")).toHaveAccessibleDescription(/already set/);
  await fill(page, { "Key 2": "also" });
  await button(page, "Review plan").click();
  await expect(button(page, "Update DaemonSet")).toBeEnabled();
  await answer(page, "dismiss", () => page.keyboard.press("Escape"));
  await button(page, "Update DaemonSet").click();
  await button(page, "Close").click();
  const { metadata, spec } = await stored(kubectl, "daemonset/agent");
  expect([metadata.labels, spec.template.metadata.labels]).toEqual([{ own: "a", also: "b" }, { app: "agent", pods: "c" }]);

  await button(page, "Edit labels").click();
  await expectGuarded(page, field(dialog, "Value 1"), "typed");
  await button(page, "Set image").click();
  await expectGuarded(page, field(dialog, "Image of main"), "agent:2");
  await button(page, "Restart").click();
  await expectGuarded(page, dialog.getByRole("textbox"), "a cause");
  await button(page, "Reload settings").click();
  await button(page, "Named").click();
  await expectGuarded(page, field(dialog, "ConfigMap names"), "settings");
  await link(page, "Rollout").click();
  await page.getByRole("region", { name: "Guard", exact: true }).getByRole("button").click();
  await expectGuarded(page, dialog.getByRole("textbox").first(), "2,100%");

  await visit(page, `${CLUSTER}/nodes/worker-1`);
  await button(page, "Edit taints").click();
  await field(dialog, "Taints").fill("not=a=taint");
  await button(page, "Review plan").click();
  await expect(dialog.getByRole("alert")).toBeVisible();
  await field(dialog, "Taints").fill("team");
  await expect(dialog.getByRole("alert")).toBeHidden();
  await expectGuarded(page, field(dialog, "Taints"), "team=a");
  await link(page, "Nodes").first().click();
  await link(page, "Add a node").click();
  await field(page, "Description").fill("rack 7");
  await answer(page, "dismiss", () => link(page, "Templates").click());
  await expect(field(page, "Description")).toHaveValue("rack 7");
});

test("the form keeps invalid rows, and an error goes when the text changes", async ({ page, namespace, kubectl }) => {
  await kubectl("apply -f -", daemonSet("agent", { extra: "          resources: {limits: {memory: 1.2Gi}}" }));
  await visit(page, `${LIST}/new?namespace=${namespace}`);
  await fill(page, { Name: "agent" });
  await expect(page.getByText("already has a DaemonSet with this name")).toBeVisible();
  const rows = [["team", "a"], ["team", "b"], ["env", "prod"]];
  for (const [index, [key, value]] of rows.entries()) await addPair(page, "Labels", key, value, index + 1);
  await button(page, "Next step").click();
  await fill(page, { Image: "agent:1", "CPU request": "1000" });
  const summary = page.getByRole("complementary", { name: "Summary" });
  await expect(summary).toContainText(`On ${WORKERS} of these nodes the pod would stay Pending`);
  await expect(summary).not.toContainText("Runs on");
  await expect(summary).toContainText("1000 CPU, and no memory");
  await button(page, "New pull secret").click();
  await expectGuarded(page, field(page, "Password or token"), "hunter2");
  await button(page, "Review plan").click();
  await expect.poll(() => values(group(page, "Labels"))).toEqual(rows.flat());
  await answer(page, "dismiss", () => link(page, "Templates").click());
  await answer(page, "dismiss", () => button(page, "YAML").click());
  await answer(page, "accept", () => button(page, "YAML").click());
  await expect(editor(page)).toContainText("env: prod");

  await typeManifest(page, daemonSet("other", { image: "[agent" }));
  await button(page, "Save as template").click();
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("cannot be read");
  await expect(button(page, "Save template anyway")).toBeVisible();
  await expectGuarded(page, field(page, "Title"), "Broken");
  await button(page, "Review plan").click();
  await expect(page.getByRole("alert")).toContainText("Line");
  await retype(page, "image", "[agent", "agent");
  await expect(page.getByRole("status", { name: "Problems" })).toHaveText("No syntax or field errors. “Review plan” checks the rest.");
  await expect(page.getByRole("alert")).toBeHidden();

  await visit(page, `${LIST}/${namespace}/agent/edit`);
  await step(page, "Containers");
  await expect(field(page, "Memory limit")).toHaveValue("1.2Gi");
  await expect(page.getByRole("list", { name: "Fields not in the form" })).toBeHidden();
});

test("a config's editor asks before Cancel, shows the other value, and replaces a secret unseen", async ({ page, namespace, kubectl }) => {
  await kubectl("create configmap settings --from-literal=level=1");
  await kubectl("create secret generic login --from-literal=password=hunter2");
  await visit(page, `${CLUSTER}/configmaps/${namespace}/settings`);
  await field(page, "Value of level").fill("mine");
  await answer(page, "dismiss", () => button(page, "Cancel").click());
  await kubectl('patch configmap/settings -p {"data":{"level":"other-level"}}');
  await expect(page.getByRole("region", { name: "Conflict in level" })).toContainText("other-level");
  await expect(field(page, "Value of level")).toHaveValue("mine");
  await answer(page, "accept", () => button(page, "Cancel").click());
  await expect(field(page, "Value of level")).toHaveValue("other-level");

  await visit(page, `${CLUSTER}/secrets/${namespace}/login`);
  await button(page, "Replace").click();
  await expect(field(page, "Value of password")).toHaveValue("");
  await field(page, "Value of password").fill("mine");
  await kubectl('patch secret/login -p {"stringData":{"password":"other-word"}}');
  const conflict = page.getByRole("region", { name: "Conflict in password" });
  await expect(conflict).toContainText("••••••");
  await button(conflict, "Reveal").click();
  await clickAgain(page, button(conflict, "Hide"));
  await expect(conflict).toContainText("other-word");
  await page.getByLabel("Keep my values").check();
  await reviewAndApply(page, "Update Secret");
  await expect(page.getByText("Saved.")).toBeVisible();
  expect(atob((await stored(kubectl, "secret/login")).data.password)).toBe("mine");

  await visit(page, `${CLUSTER}/configmaps/new`);
  await fill(page, { Name: "only-a-name" });
  await answer(page, "dismiss", () => link(page, "Templates").click());
  await expect(field(page, "Name")).toHaveValue("only-a-name");
});

test("a double click cordons once, and a bulk cordon names the nodes that a filter hides", async ({ page, sandbox }) => {
  const cordoned = () => sandbox.kubectl("get nodes --field-selector=spec.unschedulable=true -o name");
  try {
    await visit(page, `${CLUSTER}/nodes/worker-1`);
    await button(page, "Cordon").click();
    await expect(button(page, "Uncordon")).toBeEnabled();
    await page.evaluate(() => document.addEventListener("click", () => (window.wasClicked = true), { capture: true }));
    await clickAgain(page, button(page, "Uncordon"));
    expect(await page.evaluate(() => window.wasClicked)).toBeUndefined();

    await link(page, "Nodes").first().click();
    for (const node of ["worker-2", "worker-3"]) await page.getByLabel(`Select ${node}`).check();
    await page.getByRole("searchbox", { name: "Search" }).fill("worker-3");
    await expect(link(page, "worker-2")).toBeHidden();
    await expect(page.getByText("worker-2, worker-3")).toBeVisible();
    await button(page, "Cordon").click();
    const dialog = page.getByRole("dialog");
    await expect(dialog).toContainText("Node worker-2");
    await button(dialog, "Cordon").click();
    await expect.poll(cordoned).toBe("node/worker-1\nnode/worker-2\nnode/worker-3");
  } finally {
    await sandbox.kubectl("uncordon worker-1 worker-2 worker-3");
  }
});

test("a double click on Pause pauses once", async ({ page, namespace, kubectl }) => {
  await kubectl("apply -f -", daemonSet("agent"));
  await kubectl("rollout status daemonset/agent --timeout=120s");
  await kubectl("set image daemonset/agent main=agent:unready");
  await visit(page, `${LIST}/${namespace}/agent?tab=rollout`);
  await button(page, "Pause").click();
  await expect(button(page, "Resume")).toBeEnabled();
  await page.evaluate(() => document.addEventListener("click", () => (window.wasClicked = true), { capture: true }));
  await clickAgain(page, button(page, "Resume"));
  expect(await page.evaluate(() => window.wasClicked)).toBeUndefined();
  await expect(page.getByRole("region", { name: "Progress" })).toContainText("Update strategyPaused");
});

test("a plan's pods have no scroll area of their own, and a select looks like the picker beside it", async ({ page, namespace }) => {
  await visit(page, `${LIST}/new?template=web-server&namespace=${namespace}&step=2`);
  const look = (name) => field(page, name).evaluate((control) => ["height", "borderRadius", "borderColor", "fontSize", "backgroundImage"].map((key) => getComputedStyle(control)[key]));
  expect(await look("Pull policy")).toEqual(await look("Image"));
  await button(page, "Review plan").click();
  const pods = page.getByRole("table").filter({ hasText: "Start" });
  await expect(pods).toBeVisible();
  const limits = await pods.evaluate((table) => [table.parentElement, table.parentElement.parentElement].map((frame) => getComputedStyle(frame).maxHeight));
  expect(limits).toEqual(["none", "none"]);
});

test("a config's bad name is shown at its field, until it is mended", async ({ page, namespace }) => {
  await visit(page, `${CLUSTER}/configmaps/new?namespace=${namespace}`);
  await fill(page, { Name: "Bad Name" });
  await expect(field(page, "Name")).toHaveAttribute("aria-invalid", "true");
  await expect(page.getByRole("alert")).toContainText(/lower/i);
  await fill(page, { Name: "good-name" });
  await expect(page.getByRole("alert")).toHaveCount(0);
});
