// Rolling out and rolling back, plainly and under guard.

import { CLUSTER, LIST, WORKERS, button, cells, expect, legend, link, rollOut, test, visit } from "./support/fixtures.js";
import { field, fill, step } from "./support/form.js";
import { recordSweep } from "./support/grid.js";
import { applyAndLeave, editScheduling, forecast, podNames } from "./support/placement.js";

const progress = (page) => page.getByRole("region", { name: "Progress" });
const guard = (page) => page.getByRole("region", { name: "Guard", exact: true });

/** How many pods run each image. */
async function images(kubectl) {
  const all = (await kubectl("get pods -o jsonpath={.items[*].spec.containers[0].image}")).split(" ");
  return Object.fromEntries(Object.entries(Object.groupBy(all, (image) => image)).map(([image, same]) => [image, same.length]));
}

async function planImage(page, image, cause = "") {
  await button(page, "Set image").click();
  await page.getByRole("combobox", { name: /^Image of/ }).fill(image);
  await page.keyboard.press("Tab");
  await button(page, "Review plan").click();
  await field(page, "Reason for change").fill(cause);
}

async function apply(page, label) {
  await button(page.getByRole("dialog"), label).click();
  await expect(page.getByRole("dialog")).toBeHidden();
}

test("a web server is rolled out, rolled back, and updated by hand", async ({ page, namespace, kubectl }) => {
  test.slow();
  await visit(page, LIST);
  const nodes = WORKERS + 1;
  const until = async (image) => {
    await expect.poll(() => images(kubectl)).toEqual({ [image]: nodes });
    await expect(progress(page)).toContainText("Rolled out");
  };
  const history = async () => (await cells(page, "History")).map(([revision, cause]) => `${revision.split(" ")[0]} ${cause}`);
  let first;

  await test.step("create it, after a dry run", async () => {
    await link(page, "Templates").click();
    await page.getByRole("link", { name: "Web server on a host port" }).click();
    await fill(page, { Name: "web", Namespace: namespace });
    await step(page, "Scheduling");
    await button(page, "Tolerate node-role.kubernetes.io/control-plane:NoSchedule").click();
    await button(page, "Review plan").click();
    expect(await forecast(page)).toContain("Start web control-plane-1");
    expect(await kubectl("get daemonsets -o name")).toBe("");
    await field(page, "Reason for change").fill("first release");
    await applyAndLeave(page, "Create DaemonSet");
    await kubectl("rollout status daemonset/web --timeout=120s");
    const { spec } = JSON.parse(await kubectl("get daemonset/web -o json"));
    expect([spec.updateStrategy.rollingUpdate.maxUnavailable, spec.template.spec.containers[0].ports[0].hostPort]).toEqual([1, 9090]);
    first = spec.template.spec.containers[0].image;
  });

  await test.step("change the image, and watch it go node by node", async () => {
    await link(page, "Rollout").click();
    await expect(legend(page)).toContainText(`Updated and available ${nodes}`);
    const seen = await page.evaluateHandle(() => {
      const texts = new Set();
      const note = () => texts.add(document.querySelector("[aria-label=Progress]")?.textContent);
      new MutationObserver(note).observe(document.querySelector("main"), { subtree: true, attributes: true, characterData: true });
      return texts;
    });
    const sweep = await recordSweep(page);
    await planImage(page, "web:2", "<b>second</b> release");
    await apply(page, "Update DaemonSet");
    const theirs = await kubectl("rollout status daemonset/web --timeout=120s");
    await until("web:2");
    const [texts, mostDown] = [await seen.evaluate((texts) => [...texts].join()), await sweep.evaluate(({ mostDown }) => mostDown)];
    const ours = new Set([...texts.matchAll(/(\d+) of (\d+) pods have been updated/g)].map(([, done, all]) => `${done} out of ${all} new pods`));
    expect([...ours].filter((words) => theirs.includes(words)).length).toBeGreaterThan(2);
    expect({ mostDown, texts }).toEqual({ mostDown: 1, texts: expect.stringMatching(/1 \(the limit is 1\)\s*Time left\s*about \d+s/) });
  });

  await test.step("read the history, and compare two revisions", async () => {
    await planImage(page, "web:3");
    await apply(page, "Update DaemonSet");
    await until("web:3");
    await link(page, "History").click();
    await expect.poll(history).toEqual(["3 None", "2 <b>second</b> release", "1 first release"]);
    await page.getByLabel("From").selectOption("1");
    await expect(page.locator("del")).toContainText(`image: ${first}`);
    await expect(page.locator("ins")).toContainText("image: web:3");
  });

  await test.step("roll back to the previous revision, then to a chosen one", async () => {
    for (const [revision, image] of [[2, "web:2"], [1, first]]) {
      await link(page, "History").click();
      await button(page, `Roll back to revision ${revision}`).click();
      await apply(page, `Roll back to revision ${revision}`);
      await until(image);
    }
    await link(page, "History").click();
    await expect.poll(history).toEqual([expect.stringContaining("5 first release Restored"), expect.stringContaining("4 <b>second</b> release Restored"), "3 None"]);
  });

  await test.step("under OnDelete, only a pod that is picked moves", async () => {
    const before = await podNames(kubectl);
    await editScheduling(page, `daemonsets/${namespace}/web`);
    await fill(page, { Strategy: "OnDelete" });
    await button(page, "Review plan").click();
    await applyAndLeave(page, "Update DaemonSet");
    await planImage(page, "web:4");
    await expect(page.getByText(`${nodes} pods stay as they are`)).toBeVisible();
    await apply(page, "Update DaemonSet");
    await expect(page.getByRole("region", { name: "What blocks the rollout" })).toContainText(`${nodes} pods: still on an old revision, because OnDelete`);
    expect(await podNames(kubectl)).toEqual(before);

    await page.getByLabel("Select worker-2").check();
    await button(page, "Update now").click();
    expect(await forecast(page)).toEqual(["Remove web worker-2", "Start web worker-2"]);
    await apply(page, "Update 1 pod");
    await expect.poll(() => images(kubectl)).toEqual({ [first]: nodes - 1, "web:4": 1 });
    await link(page, "History").click();
    await link(page, "1 pod").click();
    await expect.poll(async () => (await cells(page, "Pods by node")).map(([node]) => node)).toEqual(["worker-2"]);
  });
  await kubectl("delete daemonset/web");
});

test("a crash loop is diagnosed with its last lines, and the rollout can be paused", async ({ page, namespace, kubectl }) => {
  await rollOut(kubectl, "agent");
  await kubectl("set image daemonset/agent main=agent:crash");
  await visit(page, `${LIST}/${namespace}/agent?tab=rollout`);
  await expect(page.getByRole("region", { name: "What blocks the rollout" })).toContainText(/1 pod: a container keeps crashing.*worker-\d.*simulated crash/s);
  await button(page, "Pause").click();
  await expect(progress(page)).toContainText("gets the new template");
  expect(await kubectl("get daemonset/agent -o jsonpath={.spec.updateStrategy.type}")).toBe("OnDelete");
  await button(page, "Resume").click();
  await expect(progress(page)).toContainText("RollingUpdate: maxUnavailable 1");
});

test("a change is guarded from its review, and a guard that is left on stops a bad one from kubectl", async ({ page, namespace, kubectl }) => {
  await rollOut(kubectl, "agent");
  await visit(page, `${LIST}/${namespace}/agent`);
  await planImage(page, "agent:2", "careful");
  await button(page, "Guard this change").click();
  await fill(page, { "Soak time per wave": "soon" });
  await expect(page.getByRole("alert")).toContainText(["soak cannot be “soon”"]);
  await expect(button(page, "Update DaemonSet")).toBeDisabled();
  await fill(page, { Waves: "1,100%", "Soak time per wave": "1s", "Pods down at once": "50%", "Canary nodes": "worker-4", Promotion: "By hand" });
  await expect(page.getByText(`${WORKERS} pods will be replaced, in guarded waves.`)).toBeVisible();
  await apply(page, "Update DaemonSet");
  await expect(guard(page)).toContainText("Promote it to continue");
  expect(await kubectl("get pods --field-selector=spec.nodeName=worker-4 -o jsonpath={.items[*].spec.containers[0].image}")).toBe("agent:2");
  expect(await images(kubectl)).toEqual({ "agent:1": WORKERS - 1, "agent:2": 1 });
  await button(page, "Promote").click();
  await expect(guard(page)).toContainText("Revision 2 passed every wave");
  await expect(progress(page)).toContainText("RollingUpdate: maxUnavailable 1");

  await button(page, "Turn guard on").click();
  await button(page, "Review plan").click();
  await apply(page, "Update DaemonSet");
  await kubectl("set image daemonset/agent main=agent:crash");
  await expect(guard(page)).toContainText(/The last good template is back.*crashed or restarted.*Error \(exit 1\)/);
  expect(await images(kubectl)).toEqual({ "agent:2": WORKERS });
  await expect(page.getByRole("region", { name: /^Last lines of agent-/ })).toContainText("simulated crash");

  await kubectl("set image daemonset/agent main=agent:3");
  await expect(guard(page)).toContainText("is soaking");
  await button(page, "Abort and roll back").click();
  await apply(page, "Abort and roll back");
  await expect(guard(page)).toContainText(/The last good template is back.*aborted/);
  await link(page, "Events").click();
  await expect(page.getByRole("row", { name: /RollingBack.*it was aborted/ })).toBeVisible();
});

test("a Deployment is restarted and rolled back", async ({ page, namespace, kubectl }) => {
  await kubectl("create deployment web --image=web:1");
  await visit(page, `${CLUSTER}/deployments/${namespace}/web`);
  await button(page, "Restart").click();
  await field(page, "Reason for change").fill("new certificate");
  await apply(page, "Restart");
  await expect(progress(page)).toContainText(/Rolled out.*Revision\s*2/);
  expect(await kubectl("rollout history deployment/web")).toMatch(/2 +new certificate/);
  await link(page, "History").click();
  await button(page, "Roll back to revision 1").click();
  await apply(page, "Roll back to revision 1");
  await expect(progress(page)).toContainText(/Rolled out.*Revision\s*3/);
  expect(await kubectl("get deployment/web -o jsonpath={.spec.template.metadata.annotations}")).toBe("");
});
