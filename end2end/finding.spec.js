// The first page, the command palette and the keyboard.

import { CLUSTER, LIST, WORKERS, button, daemonSet, expect, legend, link, rollOut, test, visit } from "./support/fixtures.js";

const card = (page, name) => page.getByRole("region", { name, exact: true });

async function command(page, text, label = text) {
  await page.keyboard.press("Control+k");
  await expect(page.getByRole("combobox", { name: "Find a page or an action" })).toBeFocused();
  await page.keyboard.type(text);
  await expect(page.getByRole("option", { selected: true, name: label })).toBeVisible();
  await page.keyboard.press("Enter");
}

async function tabTo(page, control) {
  await expect(control).toBeEnabled();
  for (let presses = 0; presses < 120 && !(await control.evaluate((element) => element === document.activeElement)); presses++) await page.keyboard.press("Tab");
  await expect(control).toBeFocused();
}

test("the first page names stuck rollouts, gaps and sick nodes, until they are mended", async ({ page, namespace, kubectl }) => {
  const setPressure = (status) => kubectl(`patch node/worker-6 --subresource=status -p ${JSON.stringify({ status: { conditions: [{ type: "MemoryPressure", status }] } })}`);
  await rollOut(kubectl, "agent", { extra: "      tolerations: [{operator: Exists}]" });
  await visit(page, `${LIST}?namespace=${namespace}`);
  await expect(page.getByRole("group", { name: "Needs attention" })).toHaveText("Stuck rolloutsNoneGaps in coverageNoneNodes with problemsNone");

  await rollOut(kubectl, "picky");
  await kubectl("set image daemonset/agent main=agent:unpullable");
  await setPressure("True");
  await expect(card(page, "Stuck rollouts").getByRole("listitem")).toHaveText([`${namespace}/agent Image pull failing`]);
  await expect(card(page, "Gaps in coverage").getByRole("listitem")).toHaveText([`${namespace}/agent 1 node`, `${namespace}/picky 1 tainted node`]);
  await expect(card(page, "Nodes with problems").getByRole("listitem")).toHaveText(["worker-6 Under pressure"]);
  await link(card(page, "Stuck rollouts"), `${namespace}/agent`).click();
  await expect(page).toHaveURL(`${LIST}/${namespace}/agent?tab=rollout`);

  await page.goBack();
  await kubectl("rollout undo daemonset/agent");
  await kubectl("delete daemonset/picky");
  await setPressure("False");
  await expect(page.getByRole("group", { name: "Needs attention" })).toHaveText("Stuck rolloutsNoneGaps in coverageNoneNodes with problemsNone");
});

test("a DaemonSet is created, found, restarted and deleted with the keyboard alone", async ({ page, namespace, kubectl }) => {
  await visit(page, LIST);
  const [keys, dialog] = [page.keyboard, page.getByRole("dialog")];
  const press = async (control) => (await tabTo(page, control), keys.press("Enter"));
  const enter = async (control, text) => (await tabTo(page, control), await keys.press("Control+a"), keys.type(text));
  await command(page, "create daemons", "Create DaemonSet");
  await enter(page.getByRole("textbox", { name: "Name", exact: true }), "typed");
  await enter(page.getByRole("combobox", { name: "Namespace", exact: true }), namespace);
  await press(button(page, "Next step"));
  await enter(page.getByLabel("Image", { exact: true }), "agent:1");
  await press(button(page, "Review plan"));
  await press(button(page, "Create DaemonSet"));
  await expect(legend(page)).toContainText(`Updated and available ${WORKERS}`);

  await command(page, "worker-2");
  await expect(page).toHaveURL(`${CLUSTER}/nodes/worker-2`);
  await expect(button(page, "Cordon")).toBeEnabled();
  await command(page, "Cordon");
  await expect.poll(() => kubectl("get node/worker-2 -o jsonpath={.spec.unschedulable}")).toBe("true");
  await expect(button(page, "Uncordon")).toBeEnabled();
  await command(page, "Uncordon");
  await expect.poll(() => kubectl("get node/worker-2 -o jsonpath={.spec.unschedulable}")).toBe("");
  await command(page, "root-ca", "Search ConfigMaps");
  await expect(link(page, "kube-root-ca.crt").first()).toBeVisible();

  await command(page, `${namespace}/typed`, `${namespace}/typed DaemonSet`);
  await expect(page.getByText("Healthy")).toBeVisible();
  await command(page, "Restart");
  await press(button(dialog, "Cancel"));
  await expect(button(page, "Restart"), "the focus goes back").toBeFocused();
  await keys.press("Enter");
  await press(button(dialog, "Restart"));
  await expect(dialog).toBeHidden();
  expect(await kubectl("get daemonset/typed -o jsonpath={.metadata.generation}")).toBe("2");
  await command(page, "Delete DaemonSet");
  await enter(dialog.getByLabel("Type “typed” to confirm"), "typed");
  await press(button(dialog, "Delete DaemonSet"));
  await expect(page).toHaveURL(LIST);
});

test("markup and shell characters in annotations and events stay text", async ({ page, namespace, kubectl }) => {
  const text = `</script><img src=x onerror="alert('$(id)')">\`;--><b>&amp;`;
  await rollOut(kubectl, "agent");
  const { metadata } = JSON.parse(await kubectl("get daemonset/agent -o json"));
  await kubectl("apply --server-side -f -", JSON.stringify({ apiVersion: "apps/v1", kind: "DaemonSet", metadata: { name: "agent", annotations: { note: text, "kubernetes.io/change-cause": text } } }));
  const involvedObject = { kind: "DaemonSet", namespace, name: "agent", uid: metadata.uid };
  await kubectl("create -f -", JSON.stringify({ apiVersion: "v1", kind: "Event", metadata: { name: "odd" }, involvedObject, type: "Warning", reason: text, message: text }));
  for (const tab of ["events", "history"]) {
    await visit(page, `${LIST}/${namespace}/agent?tab=${tab}`);
    await expect(page.getByText(text).first()).toBeVisible();
  }
  await button(page, "Edit labels").click();
  await expect.poll(() => page.getByRole("dialog").getByRole("textbox").evaluateAll((boxes) => boxes.map(({ value }) => value))).toContain(text);
  await expect(page.locator("main :is(img, b)")).toHaveCount(0);
});

test("the palette and Back ask before an edit is lost, and Escape does not lose the results of one", async ({ page, namespace, kubectl }) => {
  await kubectl("create configmap settings --from-literal=level=1");
  await visit(page, `${CLUSTER}/configmaps?namespace=${namespace}`);
  await link(page, "settings").click();
  await page.getByLabel("Value of level").fill("2");
  for (const leave of [() => command(page, "worker-2"), () => page.evaluate(() => void history.back())]) {
    await Promise.all([page.waitForEvent("dialog").then((question) => question.dismiss()), leave()]);
    await expect(page.getByLabel("Value of level")).toHaveValue("2");
    await expect(page).toHaveURL(/settings$/);
  }

  const { promise: released, resolve: release } = Promise.withResolvers();
  await page.route("**/api/apply", (route) => released.then(() => route.continue()));
  await kubectl("apply -f -", daemonSet("agent"));
  page.once("dialog", (question) => question.accept());
  await command(page, `${namespace}/agent`, `${namespace}/agent DaemonSet`);
  await button(page, "Restart").click();
  await Promise.all([page.waitForRequest("**/api/apply"), button(page.getByRole("dialog"), "Restart").click()]);
  await page.keyboard.press("Escape");
  await page.keyboard.press("Escape");
  expect(await page.getByRole("dialog").isVisible()).toBe(true);
  release();
  await expect(page.getByRole("dialog")).toBeHidden();
});
